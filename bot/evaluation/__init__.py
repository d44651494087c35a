"""Measures the engines on the user's own phrases, and derives priors from the scores."""
