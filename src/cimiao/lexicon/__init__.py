"""The bundled dictionary, users' word lists, and the tables that match them against text."""
