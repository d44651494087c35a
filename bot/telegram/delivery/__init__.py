"""Renders what the bot says, and gets it to Telegram within Telegram's limits."""
