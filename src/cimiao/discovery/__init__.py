"""From a corpus to its ranked list of new words."""
