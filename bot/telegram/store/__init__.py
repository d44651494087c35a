"""The tables of the Telegram front end. No other part of it uses the database."""
