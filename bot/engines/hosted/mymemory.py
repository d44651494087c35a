"""The `mymemory` engine: a public translation memory that falls back to machine translation."""

from collections.abc import Sequence
from typing import Any, ClassVar

import httpx
from pydantic import BaseModel

from bot.engines.answers import Job
from bot.engines.base import Resources
from bot.engines.codes import Spellings
from bot.engines.faults import Cause, Fault
from bot.engines.hosted.base import Hosted, utf8_size
from bot.settings import Settings
from bot.text import words

_QUOTA_WARNING = "MYMEMORY WARNING"


class _MyMemorySettings(BaseModel):
    email: str = ""  # raises the daily quota


class MyMemory(Hosted):
    """Takes one segment a request, and accepts only translations of that very segment."""

    default_url = "https://api.mymemory.translated.net"
    needs_key = False
    max_size = 500  # bytes
    max_segments = 1
    size = staticmethod(utf8_size)
    concurrency = 4
    deadline = 20
    spellings: ClassVar[Spellings] = {
        "zh": ["zh-CN"],
        "zh-TW": ["zh-TW"],
        "pt": ["pt-PT"],
        "pt-BR": ["pt-BR"],
        "en-GB": ["en-GB"],
    }

    def __init__(self, name: str, resources: Resources) -> None:
        super().__init__(name, resources)
        email = resources.settings.section(_MyMemorySettings, name).email
        account = {"key": self.key, "de": email}
        self._account_query = {field: value for field, value in account.items() if value}

    @classmethod
    def is_on(cls, name: str, settings: Settings) -> bool:
        """Returns False. MyMemory may keep the text, so it runs only if the operator names it."""
        return False

    async def ask(self, texts: Sequence[str], source: str, target: str, job: Job) -> Sequence[str]:
        (text,) = texts
        query = {"q": text, "langpair": f"{source}|{target}", **self._account_query}
        response = await self.call("/get", query=query)
        if cause := _error_cause(response, text):
            raise Fault(cause)
        return [_exact_translation(response, text)]

    def diagnose(self, response: httpx.Response) -> Cause | None:
        return Cause.QUOTA if response.status_code == 429 else None


def _error_cause(response: dict[str, Any], text: str) -> Cause | None:
    """Returns the cause of an error that came with HTTP status 200, in the translation's place."""
    translation = response["responseData"]["translatedText"] or ""
    status = str(response["responseStatus"])
    has_warning = _QUOTA_WARNING in translation and _QUOTA_WARNING not in text.upper()
    if has_warning or status == "429" or response.get("quotaFinished"):
        return Cause.QUOTA
    if status == "200":
        return None
    details = f"{translation} {response.get('responseDetails')}".upper()
    if "LANGUAGE" in details:
        return Cause.UNSUPPORTED
    if "KEY" in details:
        return Cause.KEY
    return Cause.MALFORMED


def _exact_translation(response: dict[str, Any], text: str) -> str:
    """Returns a translation of the text itself, since the best match may be of a similar text."""
    best: str = response["responseData"]["translatedText"]
    matches = response.get("matches") or []
    exact: list[str] = [
        match["translation"] for match in matches if _is_same_sentence(match["segment"], text)
    ]
    is_from_a_match = any(match["translation"] == best for match in matches)
    if best in exact or not is_from_a_match:
        return best
    if not exact:
        raise Fault(Cause.DECLINED)
    return exact[0]


def _is_same_sentence(one: str, other: str) -> bool:
    """Whether two texts have the same words, and both or neither are questions."""
    if ("?" in one) != ("?" in other):
        return False
    return words.words(one.casefold()) == words.words(other.casefold())
