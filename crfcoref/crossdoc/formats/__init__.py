"""The files of linked corpora."""
