"""Check a list by hand: the workspace that keeps the decisions, and the web page that makes them."""
