"""The Bass model, and the search for its curve."""
