"""One file for each adaptation. The command line's help reads them, so they import nothing heavy."""
