"""Training: gold labels for each stage's table, and the recipe that fits it."""
