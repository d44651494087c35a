"""The translation engines, one module each, and the pool that asks them all."""
