"""Precedent's window. The mathematics is all in `engine`."""
