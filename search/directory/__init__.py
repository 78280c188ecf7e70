"""The operator's directory of services, the hiding of places, and users' reports."""
