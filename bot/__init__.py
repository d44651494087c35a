"""Starling: asks every translation engine, ranks the answers and learns from picks."""
