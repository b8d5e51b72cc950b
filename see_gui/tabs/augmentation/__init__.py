"""Mixup: synthetic cases, and whether they help."""
