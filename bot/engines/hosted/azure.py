"""The `azure` engine, which calls Azure Translator v3."""

import html
from collections.abc import Iterable, Sequence
from typing import ClassVar
from urllib.parse import urlencode

import httpx
import regex
from pydantic import BaseModel

from bot.engines.answers import Job
from bot.engines.base import Resources
from bot.engines.codes import Spellings
from bot.engines.faults import Cause
from bot.engines.hosted import markup
from bot.engines.hosted.base import HeaderValue, Hosted
from bot.engines.masking import MARKER
from bot.records import Term
from bot.text import spans

_DICTIONARY_TAG = regex.compile(r"</?mstrans:dictionary[^>]*>")
_SPAN_TAG = regex.compile(r"</?span[^>]*>")
_CAUSE_BY_ERROR_CODE = {
    "400019": Cause.UNSUPPORTED,
    "400035": Cause.UNSUPPORTED,
    "400036": Cause.UNSUPPORTED,
    "403001": Cause.QUOTA,
}


class _AzureSettings(BaseModel):
    region: HeaderValue = ""  # needed for a regional or multi-service resource


class Azure(Hosted):
    """Sends the names among the glossary terms as entries of Azure's dynamic dictionary."""

    default_url = "https://api.cognitive.microsofttranslator.com"
    max_size = 4_500  # the limit is 50,000, and tags make a marker ten times as long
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
        names = [term for term in terms if _is_name(term)]
        query = {"api-version": "3.0", "from": source, "to": target}
        if not markup.has_markers(texts):
            return await self._translate([_tag_terms(text, names) for text in texts], query)
        # Azure promises to leave a text alone only in HTML.
        tagged = [_as_html(text, names) for text in texts]
        translations = await self._translate(tagged, query | {"textType": "html"})
        return [_SPAN_TAG.sub("", translation) for translation in translations]

    def diagnose(self, response: httpx.Response) -> Cause | None:
        for code, cause in _CAUSE_BY_ERROR_CODE.items():
            if code in response.text:
                return cause
        return None

    async def _translate(self, texts: Sequence[str], query: dict[str, str]) -> list[str]:
        body = [{"Text": text} for text in texts]
        response = await self.call(f"/translate?{urlencode(query)}", json_body=body)
        translations = [result["translations"][0]["text"] for result in response]
        return [_DICTIONARY_TAG.sub("", translation) for translation in translations]


def _is_name(term: Term) -> bool:
    """Whether the term looks like a name. The dynamic dictionary can't inflect other words."""
    return not (term.source[0].islower() or term.target[0].islower())


def _as_html(text: str, names: Sequence[Term]) -> str:
    escaped_names = [Term(markup.escape(name.source), name.target) for name in names]
    tagged = _tag_terms(markup.escape(text), escaped_names)
    return MARKER.sub(r'<span translate="no">\g<0></span>', tagged)


def _tag_terms(text: str, terms: Sequence[Term]) -> str:
    """Returns the text with a dictionary tag around each glossary term."""
    translation_by_span = {}
    for term in terms:
        for span in spans.whole_words(text, term.source):
            translation_by_span[span] = term.target
    # Merging leaves the longest of nested terms, and neither of two that partly overlap.
    for start, end in reversed(spans.merged(translation_by_span)):
        if translation := translation_by_span.get((start, end)):
            opening = f'<mstrans:dictionary translation="{html.escape(translation)}">'
            text = f"{text[:start]}{opening}{text[start:end]}</mstrans:dictionary>{text[end:]}"
    return text
