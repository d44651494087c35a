"""Each chat's corpus of phrases: picks, lookup, search, statistics and erasure."""
