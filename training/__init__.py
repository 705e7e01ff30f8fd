"""The recipe that rebuilds the bundled models. docs/models.md describes it."""
