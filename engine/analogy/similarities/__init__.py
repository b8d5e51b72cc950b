"""One file for each measure of similarity. The command line's help reads them, so they import nothing heavy."""
