"""Catalogs: files of checks, and of declarations about the data."""
