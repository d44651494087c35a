"""The fields of a phrase in JSON Lines and SQLite files.

They hold all of a pick, with the rows that it was made from, so an import restores the ranking.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from bot.exchange.context import ReadContext
from bot.exchange.errors import DamagedFileError
from bot.records import Formality, Origin, Phrase, Row

T = TypeVar("T")

encode_json = json.JSONEncoder(ensure_ascii=False).encode

_Label = Annotated[str, Field(max_length=200)]
_UserId = Annotated[int, Field(ge=-(2**63), lt=2**63)]  # SQLite's integers
_Time = Annotated[datetime, Field(ge=datetime(1970, 1, 1), lt=datetime(3000, 1, 1))]


class _ShownRow(BaseModel):
    text: str
    engines: Annotated[tuple[_Label, ...], Field(max_length=200)]


ShownRows = Annotated[list[_ShownRow], Field(max_length=200)]


class Record(BaseModel):
    """A phrase as a file has it. Only the two texts are required."""

    source_language: str = Field("", validation_alias=AliasChoices("source_language", "from"))
    target_language: str = Field("", validation_alias=AliasChoices("target_language", "to"))
    source: str
    target: str
    origin: Origin = "import"
    user: _UserId | None = None
    formality: Formality = "default"
    created: _Time | None = None
    shown: ShownRows = Field(default_factory=list)


def to_fields(phrase: Phrase) -> dict[str, Any]:
    """Returns the phrase's values, by the names and in the order of `Record`'s fields."""
    return {
        "source_language": phrase.pair.source,
        "target_language": phrase.pair.target,
        "source": phrase.source,
        "target": phrase.target,
        "origin": phrase.origin,
        "user": phrase.user,
        "formality": phrase.formality,
        "created": datetime.fromtimestamp(phrase.created, UTC).isoformat(),
        "shown": [{"text": row.text, "engines": row.labels} for row in phrase.shown],
    }


def to_phrases(
    numbered_entries: Iterable[tuple[int, T]], validate: Callable[[T], Record], context: ReadContext
) -> Iterator[Phrase]:
    """Yields a phrase for each entry that is in the right languages. An invalid one is an error."""
    for line, entry in numbered_entries:
        context.line = line
        try:
            record = validate(entry)
        except ValidationError as error:
            raise DamagedFileError(line, _first_cause(error)) from None
        if phrase := _phrase_or_skip(record, context):
            yield phrase


def _phrase_or_skip(record: Record, context: ReadContext) -> Phrase | None:
    labels = (record.source_language, record.target_language)
    if context.pair and not any(labels):
        labels = context.pair
    pair = context.pair_or_skip(*labels)
    if not pair:
        return None
    user = context.user if record.user is None else record.user
    shown = tuple(Row.from_labels(row.text, row.engines) for row in record.shown)
    phrase = Phrase(pair, record.source, record.target, "import", user, record.formality, shown)
    # Only its time tells a pick from a repeat of it, so without one it counts as imported.
    if created := record.created:
        if not created.tzinfo:
            created = created.replace(tzinfo=UTC)
        phrase.created = created.timestamp()
        phrase.origin = record.origin
    return phrase


def _first_cause(error: ValidationError) -> str:
    """Returns a text such as `target: Field required`."""
    first = error.errors()[0]
    field_path = map(str, first["loc"])
    return ": ".join([*field_path, first["msg"]])
