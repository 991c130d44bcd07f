"""Files and frames, as lazy Polars frames."""
