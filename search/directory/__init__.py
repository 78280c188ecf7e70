"""The operator's word on places: the service directory, hiding, and users' reports."""
