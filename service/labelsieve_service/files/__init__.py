"""The files that people bring, and the files that they get back."""
