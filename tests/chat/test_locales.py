import ast
from pathlib import Path
from string import Formatter

import pytest

from bot.chat import locales
from bot.text.languages import SPOKEN

PACKAGE = Path(locales.__file__).parents[1]
# What these say reaches the console alone.
CONSOLE = ("cli/", "settings.py", "corpus/schema.py", "corpus/database.py", "engines/registry.py")
CONSOLE += ("chat/client.py", "chat/receiving.py", "chat/runner.py")


def templates():
    for path in sorted(PACKAGE.rglob("*.py")):
        if path.relative_to(PACKAGE).as_posix().startswith(CONSOLE):
            continue
        for call in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(call, ast.Call) and call.args and isinstance(call.args[0], ast.Constant):
                callee = ast.unparse(call.func)
                if callee in ("Note", "StarlingError", "super().__init__"):
                    yield call.args[0].value


def fields(template):
    return sorted(name for _, name, _, _ in Formatter().parse(template) if name)


@pytest.mark.parametrize("locale", SPOKEN[1:])
def test_a_catalogue_has_every_text_with_its_placeholders_and_no_other(locale):
    texts = locales.catalogue(locale)

    assert set(texts) == set(templates())
    assert [source for source, text in texts.items() if fields(source) != fields(text)] == []
