"""Third-person pronouns: whether each has an antecedent, which, and how sure that is."""
