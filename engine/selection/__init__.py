"""MASE: which features make the best analogies, as a front of size against error."""
