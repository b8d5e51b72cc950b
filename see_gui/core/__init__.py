"""What every view stands on: the open document, jobs, the theme and formats."""
