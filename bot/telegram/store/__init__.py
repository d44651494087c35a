"""The SQL for Telegram's updates, and for the bot's replies and prompts."""
