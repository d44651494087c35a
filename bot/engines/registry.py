"""Every engine by name, and which of them the operator's settings switch on."""

import re
from pkgutil import resolve_name

from bot.engines.base import Context, Engine
from bot.errors import StarlingError
from bot.records import MEMORY, RULES
from bot.settings import PREFIX, Settings

ENGINES = {
    "deepl": "hosted.deepl:DeepL",
    "google": "hosted.google:Google",
    "azure": "hosted.azure:Azure",
    "yandex": "hosted.yandex:Yandex",
    "baidu": "hosted.baidu:Baidu",
    "mymemory": "hosted.mymemory:MyMemory",
    "libretranslate": "hosted.libretranslate:LibreTranslate",
    "llm": "hosted.llm:Llm",
    "argos": "local.argos:Argos",
    "t5": "local.t5:T5",
    "apertium": "local.apertium:Apertium",
}

_FURTHER_LLM = re.compile(r"llm_[a-z0-9_]+")
_LLM_SETTING = re.compile(rf"{PREFIX}(LLM_[A-Z0-9_]+)_(?:URL|KEY)")


def create(context: Context) -> list[Engine]:
    return [_kind(name)(name, context) for name in _names(context.settings)]


def _names(settings: Settings) -> list[str]:
    if settings.engines is not None:
        named = dict.fromkeys(name.lower() for name in settings.engines)
        return [name for name in named if name not in (MEMORY, RULES)]
    llms = {m[1].lower() for name in settings.variables if (m := _LLM_SETTING.fullmatch(name))}
    return [name for name in (*ENGINES, *sorted(llms)) if _kind(name).is_on(name, settings)]


def _kind(name: str) -> type[Engine]:
    if not (place := ENGINES.get("llm" if _FURTHER_LLM.fullmatch(name) else name)):
        raise StarlingError(
            "There is no engine “{name}”. The engines are: {engines}.",
            name=name[:40],
            engines=", ".join(ENGINES),
        )
    kind: type[Engine] = resolve_name(f"bot.engines.{place}")
    return kind
