"""Finds what is wrong with a row, which is one of the translations offered for a message."""
