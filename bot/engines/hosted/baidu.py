"""The `baidu` engine, which calls Baidu's general translation API."""

import asyncio
import hashlib
import secrets
import time
from collections.abc import Sequence
from typing import ClassVar

from pydantic import BaseModel, PositiveInt

from bot.engines.answers import Job
from bot.engines.base import Resources
from bot.engines.codes import Spellings
from bot.engines.faults import Cause, Fault
from bot.engines.hosted.base import Hosted

RATE_LIMIT_SECONDS = 3  # the cooldown after too many requests

_SUCCESS = "52000"
_CAUSE_BY_ERROR_CODE = {
    "52001": Cause.SLOW,
    "52003": Cause.KEY,
    "54000": Cause.DECLINED,
    "54001": Cause.KEY,
    "54003": Cause.RATE,
    "54004": Cause.QUOTA,
    "54005": Cause.RATE,
    "58000": Cause.SETUP,
    "58001": Cause.UNSUPPORTED,
    "58002": Cause.SETUP,
    "90107": Cause.SETUP,
}
# The languages for which Baidu uses the ISO code.
_ISO_CODES = ("zh", "en", "ru", "de", "it", "pt", "nl", "pl", "cs", "el", "hu", "th")


class _BaiduSettings(BaseModel):
    app_id: str = ""
    qps: PositiveInt = 1  # requests a second; the free tier takes one


class Baidu(Hosted):
    """Signs each request with the key. Errors arrive as a code in a response with status 200."""

    default_url = "https://fanyi-api.baidu.com"
    max_size = 950  # the free tier takes 1,000, and 50 segments have 49 line breaks between them
    concurrency = 1
    deadline = 30  # the longest message takes over 20 requests, a second apart
    spellings: ClassVar[Spellings] = {
        "zh-TW": ["cht"],
        "ja": ["jp"],
        "ko": ["kor"],
        "fr": ["fra"],
        "es": ["spa"],
        "ar": ["ara"],
        "bg": ["bul"],
        "et": ["est"],
        "da": ["dan"],
        "fi": ["fin"],
        "ro": ["rom"],
        "sv": ["swe"],
        "vi": ["vie"],
        "sl": ["slo"],
    }

    def __init__(self, name: str, resources: Resources) -> None:
        super().__init__(name, resources)
        settings = resources.settings.section(_BaiduSettings, name)
        self.require_setting("app_id", settings.app_id)
        self._app_id = settings.app_id
        self._pause_seconds = 1 / settings.qps
        self._next_request_at = 0.0

    async def languages(self) -> tuple[list[str], list[str]]:
        """Returns a fixed list.

        Baidu publishes none, and guessing is unsafe: an ISO code may be its code for another
        language.
        """
        codes = list(_ISO_CODES)
        for spellings in self.spellings.values():
            codes += spellings
        return codes, codes

    async def ask(self, texts: Sequence[str], source: str, target: str, job: Job) -> Sequence[str]:
        text = "\n".join(texts)
        salt = secrets.token_hex(8)
        signature = hashlib.md5(f"{self._app_id}{text}{salt}{self.key}".encode()).hexdigest()
        form = {
            "q": text,
            "from": source,
            "to": target,
            "appid": self._app_id,
            "salt": salt,
            "sign": signature,
        }
        await asyncio.sleep(self._next_request_at - time.monotonic())
        try:
            response = await self.call("/api/trans/vip/translate", form=form)
        finally:
            # The pause starts now, since it is unknown when the request reached Baidu.
            self._next_request_at = time.monotonic() + self._pause_seconds
        code = str(response.get("error_code", _SUCCESS))
        if code != _SUCCESS:
            cause = _CAUSE_BY_ERROR_CODE.get(code, Cause.UNAVAILABLE)
            raise Fault(cause, retry_after=RATE_LIMIT_SECONDS if cause is Cause.RATE else None)
        return [line["dst"] for line in response["trans_result"]]
