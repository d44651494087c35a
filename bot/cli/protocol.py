"""The JSON lines of `starling rank` and `starling translate --json`."""

import codecs
import json
import sys
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from bot.errors import StarlingError
from bot.records import OWNER, Candidate, Pair, Request, Row
from bot.service import Service
from bot.text import detection, languages, limits

MAX_CANDIDATES = 64

_JSON_OBJECT = TypeAdapter(dict[str, Any])


class _Line(BaseModel):
    chat: Annotated[str, Field(min_length=1, coerce_numbers_to_str=True)]


class _Use(_Line):
    use: str


class _Rank(_Line):
    source: str
    source_language: str = Field(alias="from")
    target_language: str = Field(alias="to")
    candidates: dict[str, str] = Field(max_length=MAX_CANDIDATES)  # texts by label


async def serve(service: Service) -> None:
    """Answers each line of standard input with one line. A bad line gets an error."""
    await service.clean_up()
    detection.preload()
    for line in sys.stdin.buffer:
        try:
            answer = await _answer(service, line.removeprefix(codecs.BOM_UTF8))
        except StarlingError as error:
            answer = {"error": str(error)}
        except ValidationError as error:
            first = error.errors()[0]
            answer = {"error": ": ".join([*map(str, first["loc"]), first["msg"]])}
        write(answer)


def ranked(rows: Sequence[Row]) -> dict[str, Any]:
    """Returns the JSON object for a ranked list."""
    answer: dict[str, Any] = {
        "ranked": [
            {
                "text": row.text,
                "engines": row.labels,
                "stars": row.stars,
                "problems": [str(note) for note in row.problems],
                "why": [str(note) for note in (*row.reasons, *row.figures)],
            }
            for row in rows
        ]
    }
    if rows and rows[0].doubt:
        answer["doubt"] = str(rows[0].doubt)
    return answer


def write(answer: dict[str, Any]) -> None:
    print(json.dumps(answer, ensure_ascii=False), flush=True)


async def _answer(service: Service, line: bytes) -> dict[str, Any]:
    fields = _JSON_OBJECT.validate_json(line)
    if "use" in fields:
        return await _use(service, _Use.model_validate(fields))
    return await _rank(service, _Rank.model_validate(fields))


async def _use(service: Service, line: _Use) -> dict[str, Any]:
    chat = await service.chats.get(line.chat)
    await service.picks.add(chat, OWNER, await service.offers.latest(chat), line.use)
    return {"stored": True}


async def _rank(service: Service, line: _Rank) -> dict[str, Any]:
    pair = Pair(languages.parse(line.source_language), languages.parse(line.target_language))
    request = Request(limits.validated(line.source), pair)
    candidates = [
        Candidate.from_label(label, limits.validated(text))
        for label, text in line.candidates.items()
        if text.strip()
    ]
    offer = await service.rank(await service.chats.get(line.chat), request, candidates)
    return ranked(offer.rows)
