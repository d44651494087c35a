"""The sentence memory: finds a sentence, and its translation, inside longer stored phrases."""
