"""Building models from a recipe file, whose sections are steps. See docs/rebuilding.md."""
