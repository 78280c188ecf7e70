"""The places in loaded data sets, and the jobs that load them."""
