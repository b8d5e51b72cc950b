"""A project: the case base, the recipe, what is planned and what was found; and its file."""
