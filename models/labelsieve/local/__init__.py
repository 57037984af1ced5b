"""What a run on the user's own machine keeps between runs: default models and their outputs."""
