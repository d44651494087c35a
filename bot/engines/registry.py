"""Lists every engine by name, and creates those that the operator's settings switch on."""

import re
from pkgutil import resolve_name

from bot.engines.base import Engine, Resources
from bot.errors import StarlingError
from bot.records import MEMORY, RULES
from bot.settings import PREFIX, Settings

# Each engine's module within `bot.engines`, and its class.
ENGINES = {
    "deepl": "hosted.deepl:DeepL",
    "google": "hosted.google:Google",
    "azure": "hosted.azure:Azure",
    "yandex": "hosted.yandex:Yandex",
    "baidu": "hosted.baidu:Baidu",
    "mymemory": "hosted.mymemory:MyMemory",
    "libretranslate": "hosted.libretranslate:LibreTranslate",
    "llm": "hosted.llm:Llm",
    "firefox": "local.firefox:Firefox",
    "argos": "local.argos:Argos",
    "t5": "local.t5:T5",
    "apertium": "local.apertium:Apertium",
}

# The operator can add language models: `STARLING_LLM_HOME_URL` makes the engine `llm_home`.
_EXTRA_LLM_NAME = re.compile(r"llm_[a-z0-9_]+")
_EXTRA_LLM_VARIABLE = re.compile(rf"{PREFIX}(?P<name>LLM_[A-Z0-9_]+)_(?:URL|KEY)")


def create(resources: Resources) -> list[Engine]:
    """Returns the engines that are switched on. Raises StarlingError for a wrong setting."""
    return [_engine_class(name)(name, resources) for name in _enabled_names(resources.settings)]


def _enabled_names(settings: Settings) -> list[str]:
    if settings.engines is not None:
        named = dict.fromkeys(name.lower() for name in settings.engines)
        return [name for name in named if name not in (MEMORY, RULES)]
    names = [*ENGINES, *_extra_llm_names(settings)]
    return [name for name in names if _engine_class(name).is_on(name, settings)]


def _extra_llm_names(settings: Settings) -> list[str]:
    matches = map(_EXTRA_LLM_VARIABLE.fullmatch, settings.variables)
    return sorted({match["name"].lower() for match in matches if match})


def _engine_class(name: str) -> type[Engine]:
    registered_name = "llm" if _EXTRA_LLM_NAME.fullmatch(name) else name
    if registered_name not in ENGINES:
        raise StarlingError(
            "There is no engine “{name}”. The engines are: {engines}.",
            name=name[:40],
            engines=", ".join(ENGINES),
        )
    engine_class: type[Engine] = resolve_name(f"bot.engines.{ENGINES[registered_name]}")
    return engine_class
