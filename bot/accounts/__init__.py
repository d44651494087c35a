"""Chats and their preferences, who may use the bot, and how much."""
