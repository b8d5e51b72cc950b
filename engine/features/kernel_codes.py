"""The numbers by which compiled loops are told what to do, since they cannot call a method."""

# How two values of a feature differ: by their distance, by being unequal, or by Jaccard's distance between sets.
ABSOLUTE, MISMATCH, JACCARD = 0, 1, 2
# Or as the feature itself works out, in Python. The loops are handed a table for each such feature, and know the
# first by this number, the second by the next, and so on.
OWN = 3
# What a distance adds up of those differences.
SQUARES, ABSOLUTES, GREY = 0, 1, 2
TIE = 1e-9  # squared distances this close are equal
