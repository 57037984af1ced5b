"""Files and folders in, as requests; results out, as files."""
