"""Generated from proto/labelsieve/v1 by `make proto`."""
