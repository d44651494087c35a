import ast
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from bot.telegram import locales
from bot.text.languages import INTERFACE_LANGUAGES

PACKAGE = Path(locales.__file__).parents[1]
# What these say reaches the console alone.
CONSOLE = (
    "cli/",
    "settings.py",
    "storage/schema.py",
    "storage/database.py",
    "storage/connections.py",
    "engines/registry.py",
)
CONSOLE += ("telegram/client.py", "telegram/receiving.py", "telegram/runner.py")


def templates():
    for path in sorted(PACKAGE.rglob("*.py")):
        if path.relative_to(PACKAGE).as_posix().startswith(CONSOLE):
            continue
        for call in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(call, ast.Call) and call.args and isinstance(call.args[0], ast.Constant):
                callee = ast.unparse(call.func)
                if callee in ("Note", "StarlingError", "FairUseError"):
                    yield call.args[0].value


def fields(template):
    return sorted(name for _, name, _, _ in Formatter().parse(template) if name)


@pytest.mark.parametrize("locale", INTERFACE_LANGUAGES[1:])
def test_a_catalogue_has_every_text_with_its_placeholders_and_no_other(locale):
    with (locales.FOLDER / f"{locale}.po").open("rb") as file:
        texts = {entry.id: entry.string for entry in read_po(file) if entry.id}

    assert set(texts) == set(templates())
    assert [source for source, text in texts.items() if fields(source) != fields(text)] == []
