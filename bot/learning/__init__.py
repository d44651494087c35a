"""Translations of Starling's own, derived from a chat's corpus. No I/O."""
