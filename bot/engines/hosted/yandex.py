"""The `yandex` engine, which calls Yandex Cloud Translate v2."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from bot.engines.answers import Job
from bot.engines.codes import Spellings
from bot.engines.hosted.base import Hosted

MAX_TERMS = 50  # in one request


class Yandex(Hosted):
    """Needs a service account's API key. Sends glossary terms with each request."""

    default_url = "https://translate.api.cloud.yandex.net"
    max_size = 10_000
    concurrency = 4  # Yandex allows 20 calls a second
    spellings: ClassVar[Spellings] = {
        "nb": ["no"],
        "fil": ["tl"],
        "kk-Latn": ["kazlat"],
        "uz-Cyrl": ["uzbcyr"],
    }

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Api-Key {self.key}"}

    async def languages(self) -> tuple[Iterable[str], Iterable[str]]:
        response = await self.call("/translate/v2/languages", json_body={})
        codes = [entry["code"] for entry in response["languages"]]
        return codes, codes

    async def ask(self, texts: Sequence[str], source: str, target: str, job: Job) -> Sequence[str]:
        body: dict[str, object] = {
            "texts": texts,
            "sourceLanguageCode": source,
            "targetLanguageCode": target,
        }
        glossary = [
            {"sourceText": term.source, "translatedText": term.target}
            for term in job.request.terms
            if term.source != term.target
        ]
        if glossary:
            body["glossaryConfig"] = {"glossaryData": {"glossaryPairs": glossary[:MAX_TERMS]}}
        response = await self.call("/translate/v2/translate", json_body=body)
        return [translation["text"] for translation in response["translations"]]
