"""Translation engines, one module each, and the pool that asks them."""
