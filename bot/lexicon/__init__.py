"""Translations of single words, learned by aligning a chat's phrases."""
