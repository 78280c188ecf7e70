"""Functions from a parsed page to typed values. No Django, network or database."""
