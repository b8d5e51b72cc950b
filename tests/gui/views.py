"""Reaches the views that a tab builds when they are first shown."""


def estimate_view(tab):
    return tab.pages.built["Estimate"]
