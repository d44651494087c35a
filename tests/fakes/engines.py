"""One loopback server that imitates every hosted engine, in each service's own wire format.

async with FakeEngines() as fake:
    fake["deepl"].translate = lambda text, source, target: "Danke"
    variables = fake.environment("deepl", "google")
"""

import asyncio
import hashlib
import html
import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.etree import ElementTree

from aiohttp import web

KEY = "secret-engine-key"
APP_ID = "app-1"
_MARKER = re.compile(r"\[ ?(\d+)\]")
COMMON = "en de fr es it ru ja ko ar fa pl nl cs ro uk tr"
LANGUAGES = {
    "deepl": f"{COMMON} en-US en-GB pt pt-BR pt-PT zh zh-Hans zh-Hant nb he",
    "google": f"{COMMON} pt zh-CN zh-TW no iw sw",
    "azure": f"{COMMON} pt pt-pt zh-Hans zh-Hant nb he sr-Cyrl sr-Latn sw",
    "libretranslate": f"{COMMON} pt pt-BR pb zh-Hans zh zh-Hant zt nb he",
    "yandex": f"{COMMON} pt zh no he",
    "baidu": "en de ru it pt nl pl cs zh cht jp kor fra spa ara rom",
    "mymemory": f"{COMMON} en-GB pt-PT pt-BR zh-CN zh-TW",
    "llm": "",
}


@dataclass
class Received:
    """A request for a translation, as the server read it."""

    texts: list[str]  # one for each line of the message, masked
    source: str  # in the service's own codes; for llm, the language's name
    target: str
    body: object
    headers: object


@dataclass
class FakeEngine:
    """How one service behaves, which a test may change, and what it has received."""

    languages: list[str]
    translate: Callable[[str, str, str], str] = lambda text, source, target: f"Übersetzt: {text}"
    delay: float = 0
    status: int = 200  # any other is answered as an error
    reply: object = None  # JSON or bytes to answer with, whatever was asked
    headers: dict = field(default_factory=dict)  # sent with `status` or `reply`
    requests: list[Received] = field(default_factory=list)  # translations only
    has_list: bool = True
    listings: int = 0  # requests for the language list
    running: int = 0
    most_running: int = 0
    region: str | None = None  # azure: the resource's, which a request must then name
    min_interval: float = 0  # baidu: seconds between requests; 1 on the free tier
    last_request_at: float = 0
    refusals: dict = field(default_factory=dict)  # llm: the error for each parameter it refuses
    bad_key_error: tuple = (401, {"error": {"message": "Incorrect API key"}})  # llm
    finish_reason: str = "stop"  # llm
    thinks_by_default: bool = False  # llm: as Ollama does, until the output limit is reached


def _json(body, status=200, headers=None):
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    return web.Response(
        body=content, status=status, headers=headers, content_type="application/json"
    )


class _ErrorResponse(Exception):
    """Raised by a handler to answer with this response at once."""

    def __init__(self, body, status=200, headers=None):
        self.response = _json(body, status, headers)


def _require(condition, status, body):
    """Answers with the status and the body unless the condition holds."""
    if not condition:
        raise _ErrorResponse(body, status)


class FakeEngines:
    """The server. It serves each engine below `/<name>/`, and `fake[name]` is its state."""

    def __init__(self):
        self._engines = {}

    def __getitem__(self, name):
        if name not in self._engines:
            service, _, _ = name.partition("_")  # llm_home is an llm
            self._engines[name] = FakeEngine(LANGUAGES[service].split())
        return self._engines[name]

    async def __aenter__(self):
        server = web.Server(self._handle, access_log=None, handler_cancellation=True)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *error):
        await self._runner.cleanup()

    def environment(self, *names):
        """Returns settings for exactly these engines, with budgets that no load test uses up."""
        variables = {"STARLING_ENGINES": ",".join(names)}
        for name in names:
            prefix = f"STARLING_{name.upper()}"
            variables[f"{prefix}_URL"] = f"{self.url}/{name}"
            variables[f"{prefix}_KEY"] = KEY
            variables[f"{prefix}_BUDGET"] = "1000000000"
            if name.startswith("llm"):
                variables[f"{prefix}_MODEL"] = "fake-model"
            if name == "baidu":
                variables[f"{prefix}_APP_ID"] = APP_ID
                variables[f"{prefix}_QPS"] = "1000"
        return variables

    async def _handle(self, request):
        name, _, path = request.path[1:].partition("/")
        service, _, _ = name.partition("_")
        route = _ROUTES.get((service, request.method, path))
        try:
            _require(route, 404, {})
            if path.endswith("languages"):
                self[name].listings += 1
                _require(self[name].has_list, 404, {})
                return _json(route(self[name].languages))
            if request.content_type == "application/json":
                body = json.loads(await request.read())
            else:
                body = dict(await request.post() or request.query)
            return _json(await route(_Call(self[name], request, body)))
        except _ErrorResponse as error:
            return error.response


@dataclass
class _Call:
    """One request to translate, as a service's handler gets it."""

    engine: FakeEngine
    request: web.BaseRequest
    body: object

    def header(self, name):
        return self.request.headers.get(name)

    def knows(self, *codes):
        known = {code.lower() for code in self.engine.languages}
        return all(code.lower() in known for code in codes)

    async def receive(self, texts, source, target):
        """Records the request and returns the translations, or fails as the test has set."""
        engine = self.engine
        engine.requests.append(Received(texts, source, target, self.body, self.request.headers))
        if engine.delay:
            engine.running += 1
            engine.most_running = max(engine.most_running, engine.running)
            try:
                await asyncio.sleep(engine.delay)
            finally:
                engine.running -= 1
        if engine.reply is not None or engine.status != 200:
            # Real services quote the request in their errors, so this one does too.
            body = {"message": f"{KEY} {texts}"} if engine.reply is None else engine.reply
            raise _ErrorResponse(body, engine.status, engine.headers)
        return [engine.translate(text, source, target) for text in texts]


async def _receive_markup(call, texts, source, target, is_markup, as_marker, as_tag):
    """Translates for a service that keeps a marker only if it comes as a tag.

    `as_marker` reads a tag's element, and `as_tag` is the template that writes it again.
    """
    if not is_markup:
        return await call.receive([_MARKER.sub("", text) for text in texts], source, target)
    plain_texts = []
    for text in texts:
        try:
            root = ElementTree.fromstring(f"<text>{text}</text>")
        except ElementTree.ParseError:
            raise _ErrorResponse({"message": "Tag handling parsing failed"}, 400) from None
        parts = [_MARKER.sub("", root.text or "")]
        for element in root:
            parts += [as_marker(element), _MARKER.sub("", element.tail or "")]
        plain_texts.append("".join(parts))
    translations = await call.receive(plain_texts, source, target)
    return [_MARKER.sub(as_tag, html.escape(text)) for text in translations]


async def _deepl(call):
    texts, source, target = (call.body[key] for key in ("text", "source_lang", "target_lang"))
    is_xml = call.body.get("tag_handling") == "xml"
    translations = await _receive_markup(
        call, texts, source, target, is_xml, lambda tag: f"[{tag.get('id')}]", r'<x id="\1"/>'
    )
    _require(call.header("Authorization") == f"DeepL-Auth-Key {KEY}", 403, {"message": "Forbidden"})
    _require(len(texts) <= 50 and call.request.content_length <= 128 * 1024, 413, {})
    valid = call.knows(source, target) and "-" not in source and target not in ("EN", "PT")
    _require(valid, 400, {"message": "Value for 'target_lang' not supported."})
    return {"translations": [{"text": t, "detected_source_language": source} for t in translations]}


async def _google(call):
    texts, source, target = (call.body[key] for key in ("q", "source", "target"))
    translations = await call.receive(texts, source, target)
    _require(
        call.header("X-goog-api-key") == KEY, 400, {"error": {"message": "API key not valid."}}
    )
    valid = call.knows(source, target) and len(texts) <= 128
    _require(valid, 400, {"error": {"message": "Invalid Value"}})
    if call.body.get("format", "html") == "html":
        translations = map(html.escape, translations)
    return {"data": {"translations": [{"translatedText": text} for text in translations]}}


async def _azure(call):
    texts, query = [item["Text"] for item in call.body], call.request.query
    entry = r'<mstrans:dictionary translation="(.*?)">.*?</mstrans:dictionary>'
    translations = await _receive_markup(
        call,
        [re.sub(entry, r"\1", text) for text in texts],
        query["from"],
        query["to"],
        is_markup=query.get("textType") == "html",
        as_marker=lambda tag: tag.text if tag.get("translate") == "no" else "",
        as_tag=r'<span translate="no">[\1]</span>',
    )
    is_in_region = call.engine.region in (None, call.header("Ocp-Apim-Subscription-Region"))
    _require(is_in_region, 401, {"error": {"code": 401000}})
    _require(call.header("Ocp-Apim-Subscription-Key") == KEY, 401, {"error": {"code": 401000}})
    _require(query["api-version"] == "3.0", 400, {"error": {"code": 400021}})
    _require(call.knows(query["from"], query["to"]), 400, {"error": {"code": 400036}})
    _require(sum(map(len, texts)) <= 50_000, 400, {"error": {"code": 400050}})
    reply = [{"translations": [{"text": text, "to": query["to"]}]} for text in translations]
    return json.dumps(reply).encode("utf-8-sig")


async def _libretranslate(call):
    texts, source, target = (call.body[key] for key in ("q", "source", "target"))
    translations = await call.receive(texts, source, target)
    _require("api_key" in call.body, 400, {"error": "Please contact the operator for an API key"})
    _require(call.body["api_key"] == KEY, 403, {"error": "Invalid API key"})
    _require(call.knows(source, target), 400, {"error": f"{target} is not supported"})
    return {"translatedText": [html.unescape(text) for text in translations]}


async def _yandex(call):
    keys = ("texts", "sourceLanguageCode", "targetLanguageCode")
    texts, source, target = (call.body[key] for key in keys)
    translations = await call.receive(texts, source, target)
    _require(call.header("Authorization") == f"Api-Key {KEY}", 401, {"code": 16})
    _require(call.knows(source, target) and sum(map(len, texts)) <= 10_000, 400, {"code": 3})
    return {"translations": [{"text": text} for text in translations]}


async def _baidu(call):
    form, engine = call.body, call.engine
    interval = time.monotonic() - engine.last_request_at
    engine.last_request_at = time.monotonic()
    _require(interval >= engine.min_interval, 200, {"error_code": "54003"})
    texts = [line for line in form["q"].split("\n") if line.strip()]
    translations = await call.receive(texts, form["from"], form["to"])
    sign = hashlib.md5(f"{APP_ID}{form['q']}{form['salt']}{KEY}".encode()).hexdigest()
    _require(form["appid"] == APP_ID, 200, {"error_code": "52003"})
    _require(form["sign"] == sign, 200, {"error_code": "54001"})
    _require(call.knows(form["from"], form["to"]), 200, {"error_code": 58001})
    _require(len(form["q"]) <= 1_000, 200, {"error_code": "54005"})
    return {
        "trans_result": [{"src": s, "dst": t} for s, t in zip(texts, translations, strict=True)]
    }


def mymemory_reply(text, status=200, matches=""):
    return {"responseData": {"translatedText": text}, "responseStatus": status, "matches": matches}


async def _mymemory(call):
    text, (source, target) = call.body["q"], call.body["langpair"].split("|")
    (translation,) = await call.receive([text], source, target)
    _require(call.body.get("key", KEY) == KEY, 200, mymemory_reply("INVALID KEY", "403"))
    _require(len(text.encode()) <= 500, 200, mymemory_reply("QUERY LENGTH LIMIT EXCEEDED", "403"))
    _require(call.knows(source, target), 200, mymemory_reply("INVALID TARGET LANGUAGE", "403"))
    return mymemory_reply(translation, matches=[{"segment": text, "translation": translation}])


def llm_reply(content, finish_reason="stop", **message):
    return {
        "choices": [{"message": {"content": content, **message}, "finish_reason": finish_reason}]
    }


async def _llm(call):
    messages = call.body["messages"]
    source, target = re.search(r"from (.+?) into (.+?)\.", messages[0]["content"]).groups()
    translations = await call.receive(messages[-1]["content"].split("\n"), source, target)
    _require(call.header("Authorization") == f"Bearer {KEY}", *call.engine.bad_key_error)
    _require(call.body.get("model") == "fake-model", 404, {"error": {"code": "model_not_found"}})
    for parameter, error in call.engine.refusals.items():
        _require(parameter not in call.body, 400, {"error": error})
    if call.engine.thinks_by_default and call.body.get("reasoning_effort") != "none":
        return llm_reply("", "length", reasoning="Let me think.")
    return llm_reply("\n".join(translations), call.engine.finish_reason)


# By service, method and path. A language list's handler takes the codes, and any other a `_Call`.
_ROUTES = {
    ("deepl", "POST", "v2/translate"): _deepl,
    ("deepl", "GET", "v3/languages"): lambda codes: [
        {"lang": code, "usable_as_source": "-" not in code, "usable_as_target": True}
        for code in codes
    ],
    ("google", "POST", "language/translate/v2"): _google,
    ("google", "GET", "language/translate/v2/languages"): lambda codes: {
        "data": {"languages": [{"language": code} for code in codes]}
    },
    ("azure", "POST", "translate"): _azure,
    ("azure", "GET", "languages"): lambda codes: {"translation": {code: {} for code in codes}},
    ("libretranslate", "POST", "translate"): _libretranslate,
    ("libretranslate", "GET", "languages"): lambda codes: [
        {"code": code, "targets": codes} for code in codes
    ],
    ("yandex", "POST", "translate/v2/translate"): _yandex,
    ("yandex", "POST", "translate/v2/languages"): lambda codes: {
        "languages": [{"code": code} for code in codes]
    },
    ("baidu", "POST", "api/trans/vip/translate"): _baidu,
    ("mymemory", "GET", "get"): _mymemory,
    ("llm", "POST", "chat/completions"): _llm,
}
