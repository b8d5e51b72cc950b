"""The basis of estimate and the portfolio report, as PDF and as self-contained HTML."""
