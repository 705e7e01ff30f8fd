"""Read files into passages, and gather those into shards."""
