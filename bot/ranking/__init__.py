"""Scores the rows of a translation, puts them in order and explains that order."""
