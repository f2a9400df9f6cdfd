"""Training of the discourse stages."""
