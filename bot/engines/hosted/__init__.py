"""Engines behind an HTTP API, one module for each service."""

from bot.engines.hosted.base import Hosted

__all__ = ["Hosted"]
