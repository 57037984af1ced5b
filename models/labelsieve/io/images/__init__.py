"""Labelled images as they lie on disk: class folders, lists, and detection sets."""
