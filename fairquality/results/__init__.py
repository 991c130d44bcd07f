"""What an audit finds: values, verdicts, figures and the audit file."""
