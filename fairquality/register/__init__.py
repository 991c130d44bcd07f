"""The register: all that plugins provide."""
