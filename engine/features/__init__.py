"""The user's columns as the numbers that estimators work on."""
