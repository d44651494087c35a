"""The `deepl` engine, which calls DeepL's free or paid API."""

import re
from collections.abc import Iterable, Sequence
from typing import ClassVar

from bot.engines.answers import Job
from bot.engines.codes import Spellings
from bot.engines.hosted import markup
from bot.engines.hosted.base import Hosted
from bot.engines.masking import MARKER
from bot.text import languages

# Plain "more" and "less" fail for a target language that has no formality.
_FORMALITY = {"formal": "prefer_more", "informal": "prefer_less"}
_PLACEHOLDER = re.compile(r'<x id="(\d+)" ?/?>')


class DeepL(Hosted):
    """Sends the formality, but no glossary terms: DeepL takes those only by storing them."""

    default_url = "https://api.deepl.com"
    max_size = 12_000  # the text is sent again as context, and a request may have 128 KiB
    spellings: ClassVar[Spellings] = {"fil": ["tl"]}
    target_spellings: ClassVar[Spellings] = {
        "en": ["en-US"],
        "en-GB": ["en-GB"],
        "pt": ["pt-PT"],
        "pt-BR": ["pt-BR"],
        "zh": ["zh-Hans"],
        "zh-TW": ["zh-Hant"],
    }

    def choose_default_url(self) -> str:
        is_free_key = self.key.endswith(":fx")
        return "https://api-free.deepl.com" if is_free_key else self.default_url

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"DeepL-Auth-Key {self.key}"}

    async def languages(self) -> tuple[Iterable[str], Iterable[str]]:
        listed = await self.call("/v3/languages?resource=translate_text")
        return (
            [entry["lang"] for entry in listed if entry["usable_as_source"]],
            [entry["lang"] for entry in listed if entry["usable_as_target"]],
        )

    async def ask(self, texts: Sequence[str], source: str, target: str, job: Job) -> Sequence[str]:
        body = {
            "text": texts,
            "source_lang": languages.base(source).upper(),
            "target_lang": target.upper(),
        }
        if formality := _FORMALITY.get(job.request.formality):
            body["formality"] = formality
        if len(texts) > 1:
            body["context"] = "\n".join(texts)  # otherwise each segment is translated alone
        if not markup.has_markers(texts):
            return await self._translate(body)
        # DeepL promises to keep a placeholder only if it is an XML tag.
        body["text"] = [MARKER.sub(r'<x id="\1"/>', markup.escape(text)) for text in texts]
        body["tag_handling"] = "xml"
        body["tag_handling_version"] = "v2"  # the default depends on the account's age
        translations = await self._translate(body)
        return [_PLACEHOLDER.sub(r"[\1]", text).replace("</x>", "") for text in translations]

    async def _translate(self, body: object) -> list[str]:
        response = await self.call("/v2/translate", json_body=body)
        return [translation["text"] for translation in response["translations"]]
