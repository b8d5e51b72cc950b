"""The five model families, and the matrix that they learn from."""
