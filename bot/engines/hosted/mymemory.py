"""MyMemory, a public translation memory that falls back to machine translation."""

from collections.abc import Sequence
from typing import ClassVar

import httpx
from pydantic import BaseModel

from bot.engines.answers import Job
from bot.engines.base import Context
from bot.engines.codes import Spellings
from bot.engines.faults import Cause, Fault
from bot.engines.hosted.base import Hosted, utf8_size
from bot.settings import Settings
from bot.text import words

_WARNING = "MYMEMORY WARNING"


class _Contact(BaseModel):
    email: str = ""


class MyMemory(Hosted):
    default_url = "https://api.mymemory.translated.net"
    needs_key = False
    max_size = 500  # bytes
    max_texts = 1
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

    def __init__(self, name: str, context: Context) -> None:
        super().__init__(name, context)
        account = {"key": self.key, "de": context.settings.section(_Contact, name).email}
        self._account = {field: value for field, value in account.items() if value}

    @classmethod
    def is_on(cls, name: str, settings: Settings) -> bool:
        return False  # it may keep the text, so even a key is not consent enough

    async def ask(self, texts: Sequence[str], source: str, target: str, job: Job) -> Sequence[str]:
        (text,) = texts
        query = {"q": text, "langpair": f"{source}|{target}", **self._account}
        reply = await self.call("/get", query=query)
        # Errors arrive inside a 200, in the translation's place.
        translation, status = reply["responseData"]["translatedText"], str(reply["responseStatus"])
        warned = _WARNING in (translation or "") and _WARNING not in text.upper()
        if warned or status == "429" or reply.get("quotaFinished"):
            raise Fault(Cause.QUOTA)
        if status != "200":
            raise Fault(_cause_of(f"{translation} {reply.get('responseDetails')}".upper()))
        # Its best match may translate a sentence that is only similar.
        matches = reply.get("matches") or []
        exact = [m["translation"] for m in matches if _key(m["segment"]) == _key(text)]
        if translation in exact or all(m["translation"] != translation for m in matches):
            return [translation]
        if not exact:
            raise Fault(Cause.DECLINED)
        return exact[:1]

    def diagnose(self, response: httpx.Response) -> Cause | None:
        return Cause.QUOTA if response.status_code == 429 else None


def _key(text: str) -> tuple[list[str], bool]:
    return words.words(text.casefold()), "?" in text


def _cause_of(message: str) -> Cause:
    if "LANGUAGE" in message:
        return Cause.UNSUPPORTED
    return Cause.KEY if "KEY" in message else Cause.MALFORMED
