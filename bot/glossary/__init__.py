"""A chat's fixed translations of terms, and the words that it leaves untranslated."""
