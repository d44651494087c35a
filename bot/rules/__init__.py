"""Translation rules that are learned from a chat's phrases and produce rows of their own."""
