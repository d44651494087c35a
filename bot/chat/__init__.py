"""Starling in Telegram."""
