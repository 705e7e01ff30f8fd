"""XMSEG (Zeng, Zhou, Shi, Li and Su): a PPM model of spaced text, joined by a local model of each document."""
