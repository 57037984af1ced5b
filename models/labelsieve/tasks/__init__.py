"""One folder for each kind of label."""
