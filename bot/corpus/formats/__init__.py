"""Phrases to and from files. Readers and writers stream, and know nothing of the store."""
