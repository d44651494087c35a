"""The sample files of format version 1. README.md says what they hold."""

import gzip
import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from bot.storage.database import FILE_NAME

VERSION_1 = Path(__file__).with_name("version_1")
USER, DENIED_USER = 11, 12
GROUP, MEMBER, OPTED_OUT_MEMBER = -700, 22, 23


def install_database(data_dir):
    """Unpacks the database, and makes its offers, replies and prompts new so that none expires."""
    data_dir.mkdir()
    packed = (VERSION_1 / "starling.sqlite3.gz").read_bytes()
    (data_dir / FILE_NAME).write_bytes(gzip.decompress(packed))
    with closing(sqlite3.connect(data_dir / FILE_NAME)) as db, db:
        for table in ("offers", "replies", "prompts"):
            db.execute(f"UPDATE {table} SET created = ?", (time.time(),))


def read_text(name):
    return (VERSION_1 / name).read_text(encoding="utf-8")


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]
