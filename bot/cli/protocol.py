"""The JSON lines of `starling rank` and `starling translate --json`."""

import json
import sys
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from bot.corpus.database import Database
from bot.notes import StarlingError
from bot.records import OWNER, Pair, Row
from bot.service import brought, chats, picks
from bot.service.candidates import MAX_CANDIDATES
from bot.text import detection, languages

_OBJECT = TypeAdapter(dict[str, Any])


class _Line(BaseModel):
    chat: Annotated[str, Field(min_length=1, coerce_numbers_to_str=True)]


class _Use(_Line):
    use: str


class _Rank(_Line):
    source: str
    source_language: str = Field(alias="from")
    to: str
    candidates: dict[str, str] = Field(max_length=MAX_CANDIDATES)


async def serve(database: Database) -> None:
    await picks.expire(database)
    detection.warm()
    for line in sys.stdin.buffer:
        try:
            answer = await _answer(database, line.removeprefix(b"\xef\xbb\xbf"))
        except StarlingError as error:
            answer = {"error": str(error)}
        except ValidationError as error:
            first = error.errors()[0]
            answer = {"error": ": ".join([*map(str, first["loc"]), first["msg"]])}
        write(answer)


def ranked(rows: Iterable[Row]) -> dict[str, Any]:
    return {
        "ranked": [
            {
                "text": row.text,
                "engines": row.engines,
                "stars": row.stars,
                "problems": [str(note) for note in row.problems],
                "why": [str(note) for note in row.reasons],
            }
            for row in rows
        ]
    }


def write(answer: dict[str, Any]) -> None:
    print(json.dumps(answer, ensure_ascii=False), flush=True)


async def _answer(database: Database, line: bytes) -> dict[str, Any]:
    fields = _OBJECT.validate_json(line)
    if "use" in fields:
        used = _Use.model_validate(fields)
        chat = await chats.get(database, used.chat)
        await picks.use(database, chat, OWNER, await picks.latest_offer(database, chat), used.use)
        return {"stored": True}
    asked = _Rank.model_validate(fields)
    pair = Pair(languages.parse(asked.source_language), languages.parse(asked.to))
    chat = await chats.get(database, asked.chat)
    offer = await brought.rank(database, chat, asked.source, pair, asked.candidates)
    return ranked(offer.rows)
