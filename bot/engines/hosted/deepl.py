"""DeepL's API, free or paid."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from bot.engines.answers import Job
from bot.engines.codes import Spellings
from bot.engines.hosted.base import Hosted
from bot.text import languages

# The plain values fail where the target has no formality; these fall back.
_FORMALITY = {"formal": "prefer_more", "informal": "prefer_less"}


class DeepL(Hosted):
    default_url = "https://api.deepl.com"
    max_size = 12_000  # twice over, with the context, and still under 128 KiB
    spellings: ClassVar[Spellings] = {"fil": ["tl"]}
    target_spellings: ClassVar[Spellings] = {
        "en": ["en-US"],
        "en-GB": ["en-GB"],
        "pt": ["pt-PT"],
        "pt-BR": ["pt-BR"],
        "zh": ["zh-Hans"],
        "zh-TW": ["zh-Hant"],
    }

    def usual_url(self) -> str:
        return "https://api-free.deepl.com" if self.key.endswith(":fx") else self.default_url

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
            body["context"] = "\n".join(texts)  # otherwise each line is read alone
        reply = await self.call("/v2/translate", json_body=body)
        return [translation["text"] for translation in reply["translations"]]
