"""`fairquality init`, which drafts a catalog from a table."""
