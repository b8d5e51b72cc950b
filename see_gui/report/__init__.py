"""The basis of estimate, as PDF and as self-contained HTML."""
