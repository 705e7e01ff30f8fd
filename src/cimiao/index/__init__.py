"""The suffix index of a text, and the repeats that it shows."""
