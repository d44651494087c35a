"""Languages, words and protected spans. No I/O."""
