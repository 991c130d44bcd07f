"""Engines: each presents a table's cells, and runs the shared SQL on them."""
