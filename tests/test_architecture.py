"""Imports point one way, and each kind of I/O has one home."""

import ast
import re
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "bot"
MODULES = sorted(PACKAGE.rglob("*.py"))

SHARED = {"notes", "records", "text"}
PARTS = {"engines", "ranking", "learning", "corpus"}
MAY_IMPORT = {
    "text": SHARED,
    "ranking": SHARED,
    "learning": SHARED,
    "corpus": SHARED,
    "engines": SHARED | {"settings"},
    "service": SHARED | PARTS | {"settings"},
    "chat": SHARED | PARTS | {"settings", "service"},
    "cli": SHARED | PARTS | {"settings", "service", "chat", "logs"},
    "__main__": {"cli"},
}
HOMES = {
    "telegram": {"chat"},
    "sqlite3": {"corpus"},
    "aiosqlite": {"corpus"},
    "httpx": {"engines"},
    "aiohttp": {"engines", "chat"},
    "ctranslate2": {"engines"},
}
IO = {"asyncio", "os", "pathlib", "socket", "subprocess", "logging"}


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def layer_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


@pytest.mark.parametrize("layer", sorted({layer_of(path) for path in MODULES}))
def test_a_layer_keeps_to_its_place(layer):
    for path in (path for path in MODULES if layer_of(path) == layer):
        for top, *inner in imported(path):
            if top == "bot":
                assert inner[0] in MAY_IMPORT.get(layer, SHARED) | {layer}, path
            assert layer in HOMES.get(top, {layer}), path
            assert not (top in IO and layer in ("text", "ranking", "learning")), path
        if layer != "corpus":
            assert not re.search(r"\.execute(many|script)?\(", path.read_text("utf-8")), path
