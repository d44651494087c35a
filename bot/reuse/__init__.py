"""Builds rows from a chat's own wording, and verifies that they fit the message at hand."""
