"""Long background work that the operator can watch and cancel, and that survives a crash."""
