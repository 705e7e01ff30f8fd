"""Write findings as tables, and as other tools' dictionaries."""
