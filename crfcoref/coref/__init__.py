"""Coreference: mentions, links between noun phrases, and the pronouns' antecedents."""
