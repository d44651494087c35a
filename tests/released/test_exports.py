"""Files that version 1 exported can still be imported."""

import pytest

from tests.released.samples import VERSION_1, json_lines, read_text

TEXTS = ("source_language", "target_language", "source", "target")
TEXTS_AND_PICKS = (*TEXTS, "origin", "user", "formality", "created", "shown")


def select(fields, exported):
    return [{field: phrase[field] for field in fields} for phrase in json_lines(exported)]


@pytest.mark.parametrize(
    ("file", "fields"),
    [
        ("private.tmx", TEXTS),
        ("private.csv", TEXTS),
        ("private.anki.txt", TEXTS),
        ("private.jsonl", TEXTS_AND_PICKS),
        ("private.sqlite3", TEXTS_AND_PICKS),
    ],
)
def test_an_export_imports_with_all_that_its_format_holds(starling, file, fields):
    imported = starling("import", VERSION_1 / file, "--chat", "new")
    exported = starling("export", "--chat", "new", "--format", "jsonl")

    assert imported.returncode == 0, imported.stderr
    assert select(fields, exported.stdout) == select(fields, read_text("private.jsonl"))
