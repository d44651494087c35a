"""The pipeline from a text to ranked rows, and the offers that were shown."""
