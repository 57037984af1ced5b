"""A person's review of a file's labels. Each step is a pure function of the file and the corrections so far."""
