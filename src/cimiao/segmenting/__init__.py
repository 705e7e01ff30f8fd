"""Cut text into words: strings with a Segmenter, and files as a stream."""
