"""What the engines behind an HTTP API have in common."""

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

from bot.engines import web
from bot.engines.answers import Job
from bot.engines.base import Context, Engine, Hypotheses
from bot.engines.codes import Codes, Spellings
from bot.engines.faults import Cause, Fault
from bot.errors import StarlingError
from bot.records import Pair
from bot.settings import PREFIX, Settings, Url

# Printable ASCII, as a header needs.
HeaderValue = Annotated[str, Field(pattern=r"^[ -~]*$", repr=False)]

_NOTICE = re.compile(
    r"\bquota (has been |is )?(exceeded|exhausted|reached)|exceeded your (\w+ )?quota"
    r"|\blimit (exceeded|reached)|too many requests|all available free translations",
    re.IGNORECASE,
)


class Access(BaseModel, frozen=True):
    key: HeaderValue = ""
    url: Url = ""
    own: bool | None = None


class Hosted(Engine):
    default_url: ClassVar[str]
    needs_key: ClassVar[bool] = True
    self_hostable: ClassVar[bool] = False
    spellings: ClassVar[Spellings] = {}
    target_spellings: ClassVar[Spellings] = {}  # where they differ from `spellings`

    def __init__(self, name: str, context: Context) -> None:
        super().__init__(name, context)
        access = context.settings.section(Access, name)
        self.key = self.required("key", access.key) if self.needs_key else access.key
        self.url = access.url or self.usual_url()
        self.own = self.self_hostable and access.own is True
        on_this_machine = self.self_hostable and access.own is None and _is_loopback(self.url)
        self.third_party = not (self.own or on_this_machine)
        # A key on loopback may be for a gateway to a paid service.
        self.paid = bool(self.key) and not self.own
        self.sources = Codes(self.spellings, is_target=False)
        self.targets = Codes({**self.spellings, **self.target_spellings}, is_target=True)

    @classmethod
    def is_on(cls, name: str, settings: Settings) -> bool:
        access = settings.section(Access, name)
        return bool(access.key or (cls.self_hostable and access.url))

    def required(self, setting: str, value: str) -> str:
        if not value:
            raise StarlingError(
                "The engine {engine} needs the setting {setting}.",
                engine=self.name,
                setting=f"{PREFIX}{self.name}_{setting}".upper(),
            )
        return value

    def usual_url(self) -> str:
        return self.default_url

    def headers(self) -> dict[str, str]:
        return {}

    async def languages(self) -> tuple[Iterable[str], Iterable[str]]:
        """The service's source and target codes. With none, every language is tried."""
        return (), ()

    @abstractmethod
    async def ask(self, texts: Sequence[str], source: str, target: str, job: Job) -> Sequence[str]:
        """Translates between the service's own codes."""

    def diagnose(self, response: httpx.Response) -> Cause | None:
        """What an error response means, where the status alone would mislead."""
        return None

    def codes(self, pair: Pair) -> tuple[str, str] | None:
        source, target = self.sources.find(pair.source), self.targets.find(pair.target)
        return (source, target) if source and target and source != target else None

    def supports(self, pair: Pair) -> bool:
        return self.codes(pair) is not None

    async def prepare(self, pair: Pair, patient: bool) -> None:
        # Translating may work although listing doesn't, so nobody waits long for the list.
        with suppress(Fault):
            await self.context.fetcher.fetch((self.name, "languages"), self._list, patient=False)

    async def translate(self, texts: Sequence[str], job: Job) -> Sequence[Hypotheses]:
        if not (codes := self.codes(job.request.pair)):
            raise Fault(Cause.UNSUPPORTED)
        translations = await self.ask(texts, *codes, job)
        # Some servers answer 200 with an English notice in place of the translation.
        noticed = not job.request.pair.target.startswith("en") and any(
            map(_NOTICE.search, translations)
        )
        if noticed and not _NOTICE.search(job.request.text):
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
        """The JSON reply to a POST, or to a GET if there is no body."""
        request = httpx.Request(
            "GET" if json_body is None and form is None else "POST",
            _parsed(self.url + path).copy_with(params=query) if query else _parsed(self.url + path),
            headers={"User-Agent": "Starling", **self.headers()},
            json=json_body,
            data=form,
        )
        response = await self.context.web.send(request)
        if not response.is_success:
            cause = self.diagnose(response) or web.cause_of(response)
            raise Fault(cause, web.retry_after(response))
        return json.loads(response.content)

    async def _list(self) -> None:
        async with asyncio.timeout(self.deadline):
            sources, targets = await self.languages()
        self.sources.learn(sources)
        self.targets.learn(targets)


def utf8_size(text: str) -> int:
    return len(text.encode())


@lru_cache(maxsize=256)
def _parsed(url: str) -> httpx.URL:
    return httpx.URL(url)


def _is_loopback(url: str) -> bool:
    host = _parsed(url).host
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
