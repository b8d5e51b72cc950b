"""The user's columns as numbers: their encoding, their differences, and their columns in a model."""
