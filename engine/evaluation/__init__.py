"""How well a method estimates cases that it has not seen."""
