"""JSON Lines: the toolkit's own, and the neural resolvers'."""
