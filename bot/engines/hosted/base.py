"""The base class of the engines behind an HTTP API. docs/adding-an-engine.md shows its use."""

import asyncio
import json
import re
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address
from typing import Annotated, Any, ClassVar

import httpx
from pydantic import BaseModel, Field

from bot.engines.answers import Job
from bot.engines.base import Engine, Hypotheses, Resources
from bot.engines.codes import LanguageCodes, Spellings
from bot.engines.faults import Cause, Fault
from bot.engines.fetching import FetchKey
from bot.engines.hosted import http_errors
from bot.errors import StarlingError
from bot.records import Pair, Request
from bot.settings import Settings, Url, variable_name

# A setting that is sent in a header, and so must be printable ASCII.
HeaderValue = Annotated[str, Field(pattern=r"^[ -~]*$", repr=False)]

_QUOTA_NOTICE = re.compile(
    r"\bquota (has been |is )?(exceeded|exhausted|reached)|exceeded your (\w+ )?quota"
    r"|\blimit (exceeded|reached)|too many requests|all available free translations",
    re.IGNORECASE,
)


class HostedSettings(BaseModel, frozen=True):
    """The settings that every hosted engine takes."""

    key: HeaderValue = ""
    url: Url = ""
    own: bool | None = None  # whether the server is the operator's own


class Hosted(Engine):
    """An engine behind an HTTP API. A subclass sets `default_url` and `max_size`, and has `ask`."""

    default_url: ClassVar[str]
    needs_key: ClassVar[bool] = True
    self_hostable: ClassVar[bool] = False  # whether operators can run the server themselves
    spellings: ClassVar[Spellings] = {}
    target_spellings: ClassVar[Spellings] = {}  # where they differ from `spellings`

    def __init__(self, name: str, resources: Resources) -> None:
        super().__init__(name, resources)
        settings = resources.settings.section(HostedSettings, name)
        if self.needs_key:
            self.require_setting("key", settings.key)
        self.key = settings.key
        self.url = settings.url or self.choose_default_url()
        self.declared_own = self.self_hostable and settings.own is True
        assumed_own = self.self_hostable and settings.own is None and _is_loopback(self.url)
        self.third_party = not (self.declared_own or assumed_own)
        # A server on loopback that takes a key may be a gateway to a paid service.
        self.paid = bool(self.key) and not self.declared_own
        self._sources = LanguageCodes(self.spellings, is_target=False)
        self._targets = LanguageCodes({**self.spellings, **self.target_spellings}, is_target=True)

    @classmethod
    def is_on(cls, name: str, settings: Settings) -> bool:
        """Whether the operator has set a key or, for a server of their own, an address."""
        hosted = settings.section(HostedSettings, name)
        return bool(hosted.key or (cls.self_hostable and hosted.url))

    @abstractmethod
    async def ask(self, texts: Sequence[str], source: str, target: str, job: Job) -> Sequence[str]:
        """Returns a translation of each segment. The languages are in the service's own codes."""

    def headers(self) -> dict[str, str]:
        """Returns the headers to send with every request."""
        return {}

    async def languages(self) -> tuple[Iterable[str], Iterable[str]]:
        """Returns the service's source and target codes. With none, every language is tried."""
        return (), ()

    def diagnose(self, response: httpx.Response) -> Cause | None:
        """Returns what an error response means, or None if its status has the usual meaning."""
        return None

    def choose_default_url(self) -> str:
        """Returns the address to use when the operator sets none."""
        return self.default_url

    def codes(self, pair: Pair) -> tuple[str, str] | None:
        """Returns the service's source and target code for the pair, or None if it lacks it."""
        source = self._sources.find(pair.source)
        target = self._targets.find(pair.target)
        if source and target and source != target:
            return source, target
        return None

    def supports(self, pair: Pair) -> bool:
        return self.codes(pair) is not None

    async def prepare(self, pair: Pair, wait_for_downloads: bool) -> None:
        key = FetchKey(self.name, "languages")
        # Translating may work although listing doesn't, so nobody waits long for the list.
        with suppress(Fault):
            await self.resources.fetcher.require(key, self._fetch_languages, wait=False)

    async def translate(self, segments: Sequence[str], job: Job) -> Sequence[Hypotheses]:
        codes = self.codes(job.request.pair)
        if codes is None:
            raise Fault(Cause.UNSUPPORTED)
        source, target = codes
        translations = await self.ask(segments, source, target, job)
        if _has_quota_notice(translations, job.request):
            raise Fault(Cause.MALFORMED)
        return [(translation,) for translation in translations]

    async def call(
        self,
        path: str,
        *,
        json_body: object = None,
        form: Mapping[str, str] | None = None,
        query: Mapping[str, str] | None = None,
    ) -> Any:
        """Sends a POST, or a GET if there is no body, and returns the response's JSON.

        Raises a Fault if the status is not a success.
        """
        return self.read(await self.send(path, json_body=json_body, form=form, query=query))

    async def send(
        self,
        path: str,
        *,
        json_body: object = None,
        form: Mapping[str, str] | None = None,
        query: Mapping[str, str] | None = None,
    ) -> httpx.Response:
        """Sends the request as `call` does, and returns the response whatever its status."""
        method = "GET" if json_body is None and form is None else "POST"
        url = _parse_url(self.url + path)
        if query:
            url = url.copy_with(params=query)
        headers = {"User-Agent": "Starling", **self.headers()}
        request = httpx.Request(method, url, headers=headers, json=json_body, data=form)
        return await self.resources.http.send(request)

    def read(self, response: httpx.Response) -> Any:
        """Returns the response's JSON. Raises a Fault if the status is not a success."""
        if not response.is_success:
            cause = self.diagnose(response) or http_errors.usual_cause(response)
            raise Fault(cause, http_errors.retry_after(response))
        return json.loads(response.content)

    def require_setting(self, setting: str, value: str) -> None:
        """Raises a StarlingError that names the engine's setting, if its value is empty."""
        if not value:
            raise StarlingError(
                "The engine {engine} needs the setting {setting}.",
                engine=self.name,
                setting=variable_name(self.name, setting),
            )

    async def _fetch_languages(self) -> None:
        async with asyncio.timeout(self.deadline):
            sources, targets = await self.languages()
        self._sources.restrict_to(sources)
        self._targets.restrict_to(targets)


def utf8_size(text: str) -> int:
    """Returns a text's length in bytes, for the services whose limit is in bytes."""
    return len(text.encode())


def _has_quota_notice(translations: Sequence[str], request: Request) -> bool:
    """Whether the service sent an English notice about its quota in place of a translation."""
    if request.pair.target.startswith("en"):
        return False
    if not any(map(_QUOTA_NOTICE.search, translations)):
        return False
    return not _QUOTA_NOTICE.search(request.text)


@lru_cache(maxsize=256)
def _parse_url(url: str) -> httpx.URL:
    """Caches the result, since parsing is a large part of the cost of a request."""
    return httpx.URL(url)


def _is_loopback(url: str) -> bool:
    host = _parse_url(url).host
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
