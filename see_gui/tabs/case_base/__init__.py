"""The table of past projects."""
