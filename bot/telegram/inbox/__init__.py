"""Receives updates from Telegram, stores them, and has each handled once and in order."""
