"""Example-based translation: rules that are learned from a chat's phrases and propose rows.

README.md in this folder describes the method and defines its terms.
"""
