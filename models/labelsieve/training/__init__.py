"""Training ResNet20 and exporting it. This needs the `train` extra."""
