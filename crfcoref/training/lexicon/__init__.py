"""A language's lexicon. Its module has `entries(folder, encoder)`, and says what it reads."""
