"""Reports: what an audit file says, for people."""
