"""Recipes and reference methods on identical splits."""
