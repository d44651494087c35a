"""Starling in the terminal. Commands import what they need late, so that --help is quick."""
