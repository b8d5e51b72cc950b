"""Charts, all on one base that gives them the theme, hover read-outs and export."""
