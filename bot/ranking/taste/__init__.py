"""What a user's picks show about the engines, wording and formality that they prefer."""
