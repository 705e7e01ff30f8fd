"""The default method. docs/method.md describes it."""
