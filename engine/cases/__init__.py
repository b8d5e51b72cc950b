"""The case base: past projects, what their columns mean, and what needs a look."""
