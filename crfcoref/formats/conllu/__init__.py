"""CoNLL-U, with CorefUD's chains and the discourse relations of GUM and DISRPT."""
