"""Tables into a project: planned work, and newer versions of the history."""
