"""Engines that run on the bot's own machine."""
