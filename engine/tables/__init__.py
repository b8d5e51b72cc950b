"""Files and pasted text in, typed tables out; and tables back out to files."""
