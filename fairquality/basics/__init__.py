"""Errors, limits, text, validation and files: what every layer uses."""
