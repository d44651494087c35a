"""Yandex Cloud Translate v2, with a service account's API key."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from bot.engines.answers import Job
from bot.engines.codes import Spellings
from bot.engines.hosted.base import Hosted

MAX_TERMS = 50


class Yandex(Hosted):
    default_url = "https://translate.api.cloud.yandex.net"
    max_size = 10_000
    concurrency = 4  # it allows 20 calls a second
    spellings: ClassVar[Spellings] = {
        "nb": ["no"],
        "fil": ["tl"],
        "kk-Latn": ["kazlat"],
        "uz-Cyrl": ["uzbcyr"],
    }

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Api-Key {self.key}"}

    async def languages(self) -> tuple[Iterable[str], Iterable[str]]:
        reply = await self.call("/translate/v2/languages", json_body={})
        codes = [entry["code"] for entry in reply["languages"]]
        return codes, codes

    async def ask(self, texts: Sequence[str], source: str, target: str, job: Job) -> Sequence[str]:
        body: dict[str, object] = {
            "texts": texts,
            "sourceLanguageCode": source,
            "targetLanguageCode": target,
        }
        pairs = [
            {"sourceText": term.source, "translatedText": term.target}
            for term in job.request.terms
            if term.source != term.target
        ]
        if pairs:
            body["glossaryConfig"] = {"glossaryData": {"glossaryPairs": pairs[:MAX_TERMS]}}
        reply = await self.call("/translate/v2/translate", json_body=body)
        return [translation["text"] for translation in reply["translations"]]
