"""Training of the coreference stages."""
