"""A frozen pretrained encoder, whose vectors and attention the templates use as columns."""
