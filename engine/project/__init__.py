"""The project and its parts, as immutable values."""
