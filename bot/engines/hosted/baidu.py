"""Baidu's general translation API."""

import hashlib
import secrets
from collections.abc import Sequence
from typing import ClassVar

from pydantic import BaseModel

from bot.engines.answers import Job
from bot.engines.base import Context
from bot.engines.codes import Spellings
from bot.engines.faults import Cause, Fault
from bot.engines.hosted.base import Hosted, utf8_size

_SUCCESS = "52000"
_CAUSES = {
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
_UNCHANGED = ("zh", "en", "ru", "de", "it", "pt", "nl", "pl", "cs", "el", "hu", "th")


class _Account(BaseModel):
    app_id: str = ""


class Baidu(Hosted):
    default_url = "https://fanyi-api.baidu.com"
    max_size = 5_500  # bytes; leaves room under 6,000 for the line breaks
    size = staticmethod(utf8_size)
    concurrency = 1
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

    def __init__(self, name: str, context: Context) -> None:
        super().__init__(name, context)
        self._app_id = self.required("app_id", context.settings.section(_Account, name).app_id)

    async def languages(self) -> tuple[list[str], list[str]]:
        """It publishes no list, and an ISO code may mean another language in its own scheme."""
        codes = [*_UNCHANGED, *(spelled[0] for spelled in self.spellings.values())]
        return codes, codes

    async def ask(self, texts: Sequence[str], source: str, target: str, job: Job) -> Sequence[str]:
        text, salt = "\n".join(texts), secrets.token_hex(8)
        sign = hashlib.md5(f"{self._app_id}{text}{salt}{self.key}".encode()).hexdigest()
        form = {"q": text, "from": source, "to": target, "appid": self._app_id}
        reply = await self.call(
            "/api/trans/vip/translate", form=form | {"salt": salt, "sign": sign}
        )
        if (code := str(reply.get("error_code", _SUCCESS))) != _SUCCESS:
            cause = _CAUSES.get(code, Cause.UNAVAILABLE)
            raise Fault(cause, retry_after=3 if cause is Cause.RATE else None)
        return [line["dst"] for line in reply["trans_result"]]
