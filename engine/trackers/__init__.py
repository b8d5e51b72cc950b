"""From a tracker's export or a timesheet to a table with one row for each piece of work."""
