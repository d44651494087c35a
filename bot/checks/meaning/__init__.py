"""Compares the meaning of a message and its translations, with a multilingual encoder."""
