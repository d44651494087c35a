"""The `google` engine, which calls Google Cloud Translation v2."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

import httpx

from bot.engines.answers import Job
from bot.engines.codes import Spellings
from bot.engines.faults import Cause
from bot.engines.hosted.base import Hosted

_PATH = "/language/translate/v2"


class Google(Hosted):
    """Reads the text of an error, since Google uses one status for several causes."""

    default_url = "https://translation.googleapis.com"
    max_size = 5_000
    max_segments = 128
    spellings: ClassVar[Spellings] = {
        "zh": ["zh-CN"],
        "zh-TW": ["zh-TW"],
        "nb": ["no"],
        "he": ["he", "iw"],
        "jv": ["jv", "jw"],
        "fil": ["fil", "tl"],
    }
    target_spellings: ClassVar[Spellings] = {"pt": ["pt-PT", "pt"], "pt-BR": ["pt"]}

    def headers(self) -> dict[str, str]:
        return {"X-goog-api-key": self.key}

    async def languages(self) -> tuple[Iterable[str], Iterable[str]]:
        response = await self.call(f"{_PATH}/languages")
        codes = [entry["language"] for entry in response["data"]["languages"]]
        return codes, codes

    async def ask(self, texts: Sequence[str], source: str, target: str, job: Job) -> Sequence[str]:
        body = {"q": texts, "source": source, "target": target, "format": "text"}
        response = await self.call(_PATH, json_body=body)
        return [translation["translatedText"] for translation in response["data"]["translations"]]

    def diagnose(self, response: httpx.Response) -> Cause | None:
        message = response.text.lower()
        if response.status_code == 403:
            if "rate limit" in message:
                return Cause.RATE
            if "daily limit" in message or "billing" in message:
                return Cause.QUOTA
        if response.status_code == 400 and "api key" in message:
            return Cause.KEY
        return None
