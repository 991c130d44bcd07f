"""Opening a table: files and frames, and the Polars engine that queries them."""
