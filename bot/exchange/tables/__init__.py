"""What CSV, Anki and xlsx files share: finding the phrases in rows of cells."""
