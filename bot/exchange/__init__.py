"""Imports files into a chat's corpus or glossary, and exports corpora as files."""
