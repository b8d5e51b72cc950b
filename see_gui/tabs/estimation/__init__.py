"""Planned projects and their estimates."""
