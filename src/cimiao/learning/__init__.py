"""Train a model on segmented text, and measure one against it."""
