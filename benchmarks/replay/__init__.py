"""Replays real engines' translations through `starling rank`, to simulated users."""
