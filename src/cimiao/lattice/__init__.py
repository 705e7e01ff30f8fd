"""From a method's scores for the gaps of a line to words: the rules and the search that all methods share."""
