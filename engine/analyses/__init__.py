"""What the middle tabs and Evaluation ask for."""
