"""The project file: its archive, its own schema, and migrations from earlier formats."""
