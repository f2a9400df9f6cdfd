"""Training of the stages that link entities across documents."""
