"""The one path from the bot and the terminal to engines, ranking and corpus."""
