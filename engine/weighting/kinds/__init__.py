"""One file for each kind of weighting. The command line's help reads them, so they import nothing heavy."""
