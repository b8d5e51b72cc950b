"""How effort goes with the features: what adjusts each analogue to the project at hand."""
