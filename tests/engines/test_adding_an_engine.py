"""Follows docs/adding-an-engine.md, and the recipe of release 0.1, against a loopback server."""

import ast
import importlib
import re
import sys
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.engines import registry

PAGE = (Path(__file__).parents[2] / "docs" / "adding-an-engine.md").read_text(encoding="utf-8")
MODULE, REGISTRY_LINE = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
MODULE_PATH = re.search(r"Save this as `(.*?)`", PAGE)[1]

RELEASED_MODULE = """
from collections.abc import Sequence

from bot.engines.answers import Job
from bot.engines.codes import Spellings
from bot.engines.faults import Cause, Fault
from bot.engines.hosted import Hosted


class Acme(Hosted):
    default_url = "https://api.acme.example"
    max_size = 5_000

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"}

    async def ask(self, texts: Sequence[str], source: str, target: str, job: Job) -> Sequence[str]:
        reply = await self.call("/translate", json_body={"q": texts, "from": source, "to": target})
        return [result["text"] for result in reply["results"]]
"""


async def translate(request):
    body = await request.json()
    if request.headers["Authorization"] != "Bearer acme-key":
        return web.Response(status=401)
    if body["q"] == ["Expensive"]:
        return web.Response(status=400, text="out of credit")
    return web.json_response({"results": [{"text": f"{body['to']}: {q}"} for q in body["q"]]})


async def list_languages(request):
    return web.json_response({"sources": ["en"], "targets": ["de", "no"]})


@pytest.fixture
async def add_engine(engines, tmp_path, monkeypatch):
    """Adds a module and its registry line, and opens a pool in which its key switches it on."""
    application = web.Application()
    application.add_routes(
        [web.post("/translate", translate), web.get("/languages", list_languages)]
    )

    async def add(path, module, registry_line):
        (tmp_path / Path(path).name).write_text(module, encoding="utf-8")
        package = importlib.import_module(".".join(Path(path).parent.parts))
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(tmp_path)])
        monkeypatch.setattr(registry, "ENGINES", ast.literal_eval("{" + registry_line + "}"))
        return await engines(ACME_KEY="acme-key", ACME_URL=server.make_url(""))

    async with TestServer(application, host="127.0.0.1") as server:
        yield add
    for name in ("bot.engines.acme", "bot.engines.hosted.acme"):
        sys.modules.pop(name, None)


async def test_the_documented_engine_works(add_engine):
    acme = await add_engine(MODULE_PATH, MODULE, REGISTRY_LINE)
    assert await acme.text("Hello @anna_k\n- Bye") == "de: Hello @anna_k\n- de: Bye"
    assert await acme.text("Hello", "nb") == "no: Hello"
    assert "does not have this language pair" in str((await acme.one("Hello", "fr")).failure)
    assert "quota" in str((await acme.one("Expensive")).failure)


async def test_an_engine_written_for_the_first_release_works(add_engine):
    acme = await add_engine("bot/engines/acme.py", RELEASED_MODULE, '"acme": "acme:Acme"')
    assert await acme.text("Hello") == "de: Hello"
