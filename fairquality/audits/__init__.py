"""Running an audit: from checks to results."""
