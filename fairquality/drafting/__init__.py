"""`init`: a first catalog, drafted from the data."""
