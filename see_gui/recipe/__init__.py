"""The recipe strip and the editor behind it."""
