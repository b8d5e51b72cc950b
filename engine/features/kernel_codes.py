"""The numbers by which compiled loops are told what to do, since they cannot call a method."""

# How two values of a feature differ: by their distance, by being unequal, or by Jaccard's distance between sets.
# Each has a branch in `differences.fill_differences`, and in the cuts of `engine.trend.trees`.
ABSOLUTE, MISMATCH, JACCARD = 0, 1, 2
# What a distance adds up of those differences.
SQUARES, ABSOLUTES, GREY = 0, 1, 2
TIE = 1e-9  # squared distances this close are equal
