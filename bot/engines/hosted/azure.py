"""Azure Translator v3."""

import html
from collections.abc import Iterable, Sequence
from typing import ClassVar

import httpx
import regex
from pydantic import BaseModel

from bot.engines.answers import Job
from bot.engines.base import Context
from bot.engines.codes import Spellings
from bot.engines.faults import Cause
from bot.engines.hosted.base import HeaderValue, Hosted
from bot.records import Term
from bot.text import spans

_MARKUP = regex.compile(r"</?mstrans:dictionary[^>]*>")
_CAUSES = {
    "400019": Cause.UNSUPPORTED,
    "400035": Cause.UNSUPPORTED,
    "400036": Cause.UNSUPPORTED,
    "403001": Cause.QUOTA,
}


class _Resource(BaseModel):
    region: HeaderValue = ""


class Azure(Hosted):
    default_url = "https://api.cognitive.microsofttranslator.com"
    max_size = 25_000  # the limit is 50,000, perhaps of UTF-16 units
    max_texts = 1_000
    deadline = 15
    spellings: ClassVar[Spellings] = {
        "zh": ["zh-Hans"],
        "zh-TW": ["zh-Hant"],
        "pt": ["pt-pt"],
        "pt-BR": ["pt"],
        "sr": ["sr-Cyrl"],
        "sr-Latn": ["sr-Latn"],
        "mn": ["mn-Cyrl"],
    }

    def __init__(self, name: str, context: Context) -> None:
        super().__init__(name, context)
        self._region = context.settings.section(_Resource, name).region

    def headers(self) -> dict[str, str]:
        region = {"Ocp-Apim-Subscription-Region": self._region} if self._region else {}
        return {"Ocp-Apim-Subscription-Key": self.key, **region}

    async def languages(self) -> tuple[Iterable[str], Iterable[str]]:
        reply = await self.call("/languages?api-version=3.0&scope=translation")
        return reply["translation"], reply["translation"]

    async def ask(self, texts: Sequence[str], source: str, target: str, job: Job) -> Sequence[str]:
        # Its dynamic dictionary works only to and from English.
        terms = job.request.terms if "en" in (source, target) else ()
        reply = await self.call(
            f"/translate?api-version=3.0&from={source}&to={target}",
            json_body=[{"Text": _with_dictionary(text, terms)} for text in texts],
        )
        return [_MARKUP.sub("", result["translations"][0]["text"]) for result in reply]

    def diagnose(self, response: httpx.Response) -> Cause | None:
        return next((cause for code, cause in _CAUSES.items() if code in response.text), None)


def _with_dictionary(text: str, terms: Sequence[Term]) -> str:
    found = {
        span: term.target
        for term in terms
        for span in spans.whole_words(text, term.source, regex.IGNORECASE)
    }
    # Merging leaves the longest of nested terms, and neither of two that partly overlap.
    for start, end in reversed(spans.merged(found)):
        if wording := found.get((start, end)):
            opening = f'<mstrans:dictionary translation="{html.escape(wording)}">'
            text = f"{text[:start]}{opening}{text[start:end]}</mstrans:dictionary>{text[end:]}"
    return text
