"""The fields of a phrase in JSON Lines and SQLite files.

They hold all of a pick, with the rows that it was made from, so an import restores the ranking.
They hold the glossary and deleted rules too, so that it restores all that an erasure deletes.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from bot.exchange.context import ReadContext
from bot.exchange.errors import DamagedFileError
from bot.exchange.full_phrases import FullPhrase, TermPhrase
from bot.records import Formality, Origin, Phrase, Row, Term

T = TypeVar("T")

encode_json = json.JSONEncoder(ensure_ascii=False).encode

_Label = Annotated[str, Field(max_length=200)]
_Integer = Annotated[int, Field(ge=-(2**63), lt=2**63)]  # as SQLite has them
_Time = Annotated[datetime, Field(ge=datetime(1970, 1, 1), lt=datetime(3000, 1, 1))]


class _ShownRow(BaseModel):
    text: str
    engines: Annotated[tuple[_Label, ...], Field(max_length=200)]


ShownRows = Annotated[list[_ShownRow], Field(max_length=200)]
Integers = Annotated[tuple[_Integer, ...], Field(max_length=1000)]


class Record(BaseModel):
    """A phrase as a file has it. Only the two texts are required."""

    source_language: str = Field("", validation_alias=AliasChoices("source_language", "from"))
    target_language: str = Field("", validation_alias=AliasChoices("target_language", "to"))
    source: str
    target: str
    origin: Origin = "import"
    user: _Integer | None = None
    formality: Formality = "default"
    created: _Time | None = None
    shown: ShownRows = Field(default_factory=list)
    contributors: Integers = ()
    deleted_rules: Integers = ()
    glossary: bool = False


def to_fields(phrase: Phrase) -> dict[str, Any]:
    """Returns the phrase's values by `Record`'s names. The last three are there only if set."""
    fields: dict[str, Any] = {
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
    if isinstance(phrase, FullPhrase):
        if phrase.contributors:
            fields["contributors"] = phrase.contributors
        if phrase.deleted_rules:
            fields["deleted_rules"] = phrase.deleted_rules
    elif isinstance(phrase, TermPhrase):
        fields["glossary"] = True
    return fields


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
    if record.glossary and not any(labels) and record.source == record.target:
        return TermPhrase.of(None, Term(record.source, record.target))
    if context.pair and not any(labels):
        labels = context.pair
    pair = context.pair_or_skip(*labels)
    if not pair:
        return None
    if record.glossary:
        return TermPhrase.of(pair, Term(record.source, record.target))
    user = context.user if record.user is None else record.user
    shown = tuple(Row.from_labels(row.text, row.engines) for row in record.shown)
    phrase = Phrase(pair, record.source, record.target, "import", user, record.formality, shown)
    # Only its time tells a pick from a repeat of it, so without one it counts as imported.
    if created := record.created:
        if not created.tzinfo:
            created = created.replace(tzinfo=UTC)
        phrase.created = created.timestamp()
        phrase.origin = record.origin
    if record.contributors or record.deleted_rules:
        return FullPhrase.of(phrase, record.contributors, record.deleted_rules)
    return phrase


def _first_cause(error: ValidationError) -> str:
    """Returns a text such as `target: Field required`."""
    first = error.errors()[0]
    field_path = map(str, first["loc"])
    return ": ".join([*field_path, first["msg"]])
