"""Backing up while the bot runs."""

from pathlib import Path

from bot.corpus import backup
from bot.corpus.database import Database


async def write(database: Database, path: Path) -> None:
    await database.scan(backup.copy, path)
