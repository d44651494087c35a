"""The `azure` engine, which calls Azure Translator v3."""

import html
from collections.abc import Iterable, Sequence
from typing import ClassVar

import httpx
import regex
from pydantic import BaseModel

from bot.engines.answers import Job
from bot.engines.base import Resources
from bot.engines.codes import Spellings
from bot.engines.faults import Cause
from bot.engines.hosted.base import HeaderValue, Hosted
from bot.records import Term
from bot.text import spans

_DICTIONARY_TAG = regex.compile(r"</?mstrans:dictionary[^>]*>")
_CAUSE_BY_ERROR_CODE = {
    "400019": Cause.UNSUPPORTED,
    "400035": Cause.UNSUPPORTED,
    "400036": Cause.UNSUPPORTED,
    "403001": Cause.QUOTA,
}


class _AzureSettings(BaseModel):
    region: HeaderValue = ""  # needed for a regional or multi-service resource


class Azure(Hosted):
    """Sends glossary terms as entries of Azure's dynamic dictionary."""

    default_url = "https://api.cognitive.microsofttranslator.com"
    max_size = 25_000  # the limit is 50,000, perhaps of UTF-16 units
    max_segments = 1_000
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

    def __init__(self, name: str, resources: Resources) -> None:
        super().__init__(name, resources)
        self._region = resources.settings.section(_AzureSettings, name).region

    def headers(self) -> dict[str, str]:
        headers = {"Ocp-Apim-Subscription-Key": self.key}
        if self._region:
            headers["Ocp-Apim-Subscription-Region"] = self._region
        return headers

    async def languages(self) -> tuple[Iterable[str], Iterable[str]]:
        response = await self.call("/languages?api-version=3.0&scope=translation")
        return response["translation"], response["translation"]

    async def ask(self, texts: Sequence[str], source: str, target: str, job: Job) -> Sequence[str]:
        # The dynamic dictionary works only to and from English.
        terms = job.request.terms if "en" in (source, target) else ()
        response = await self.call(
            f"/translate?api-version=3.0&from={source}&to={target}",
            json_body=[{"Text": _tag_terms(text, terms)} for text in texts],
        )
        translations = [result["translations"][0]["text"] for result in response]
        return [_DICTIONARY_TAG.sub("", translation) for translation in translations]

    def diagnose(self, response: httpx.Response) -> Cause | None:
        for code, cause in _CAUSE_BY_ERROR_CODE.items():
            if code in response.text:
                return cause
        return None


def _tag_terms(text: str, terms: Sequence[Term]) -> str:
    """Returns the text with a dictionary tag around each glossary term."""
    translation_by_span = {}
    for term in terms:
        for span in spans.whole_words(text, term.source, regex.IGNORECASE):
            translation_by_span[span] = term.target
    # Merging leaves the longest of nested terms, and neither of two that partly overlap.
    for start, end in reversed(spans.merged(translation_by_span)):
        if translation := translation_by_span.get((start, end)):
            opening = f'<mstrans:dictionary translation="{html.escape(translation)}">'
            text = f"{text[:start]}{opening}{text[start:end]}</mstrans:dictionary>{text[end:]}"
    return text
