"""From a project to its figures: estimates, drivers, cautions, what-if and the portfolio."""
