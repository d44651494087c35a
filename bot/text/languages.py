"""One spelling for languages: BCP 47 tags such as `de`, `pt-BR` and `zh-TW`."""

import pickle
import re
from functools import cache, lru_cache

from babel import Locale
from babel.core import get_global
from babel.languages import get_official_languages
from babel.localedata import exists, resolve_locale_filename

from bot.errors import StarlingError

# The languages that the bot speaks. People may name a language in any of them, or in itself.
INTERFACE_LANGUAGES = ("en", "de", "es", "fr", "ru", "zh")

_TAG = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}|01))?(?:[-_]\w{4,8})*")
_RENAMED = {"no": "nb", "tl": "fil", "zt": "zh-TW"}
_EVERYDAY_NAMES = {"farsi": "fa", "mandarin": "zh", "brazilian": "pt-BR", "tagalog": "fil"}


@lru_cache(maxsize=1024)
def parse(text: str) -> str:
    """The tag for a code or a name: `pt_br`, `deu`, `German`, `Deutsch`, `zh-Hant`."""
    typed = " ".join(text.casefold().split())
    if tag := _from_code(typed) or _names().get(typed) or _native_names().get(typed):
        return tag
    raise StarlingError(
        "I don't know the language “{name}”. Try a name or a code, such as German or de.",
        name=text[:40],
    )


def base(tag: str) -> str:
    return tag.partition("-")[0]


@lru_cache(maxsize=1024)
def variety(tag: str) -> str:
    """The tag without a region that goes without saying: `de-DE` is `de`, but `pt-BR` stays."""
    language, _, rest = tag.partition("-")
    # CLDR takes plain Portuguese to be Brazilian; Starling's users ask for that as pt-BR.
    usual = ["PT"] if language == "pt" else _likely(language)[1:]
    return language if set(rest.split("-")) <= set(usual) else tag


def is_usual(tag: str) -> bool:
    """Whether the language has an official place in the tag's region, as in `pt-BR`."""
    language, _, region = tag.partition("-")
    official = get_official_languages(region, de_facto=True)
    return not official or language in {code.partition("_")[0] for code in official}


def script(tag: str) -> str:
    """The ISO 15924 code of the script that the language is written in, such as `Cyrl`."""
    written = [part for part in tag.split("-") + _likely(tag) if len(part) == 4]
    return written[0] if written else "Latn"


@lru_cache(maxsize=1024)
def name(tag: str, locale: str = "en") -> str:
    names = Locale.parse(locale)
    language, *rest = tag.split("-")
    details = [names.scripts.get(part) or names.territories.get(part, part) for part in rest]
    plain: str = names.languages.get(language, language)
    return plain[0].upper() + plain[1:] + (f" ({', '.join(details)})" if details else "")


def _likely(tag: str) -> list[str]:
    likely = get_global("likely_subtags")
    return str(likely.get(tag.replace("-", "_")) or likely.get(base(tag), "")).split("_")


def _from_code(code: str) -> str | None:
    if not (match := _TAG.fullmatch(code)):
        return None
    language, writing, region = match.groups()
    alias = _RENAMED.get(language) or get_global("language_aliases").get(language, language)
    language = _RENAMED.get(alias, alias).partition("_")[0]
    if base(language) not in Locale("en").languages or language in ("und", "mul", "zxx"):
        return None
    if language == "zh":
        traditional = writing == "hant" or (not writing and region in ("tw", "hk", "mo"))
        return "zh-TW" if traditional else "zh-CN" if region == "cn" else "zh"
    # Old Trados files write "01" for no region.
    parts = [language, writing and writing.title(), region != "01" and region and region.upper()]
    return "-".join(part for part in parts if part)


@cache
def _names() -> dict[str, str]:
    tags = {
        called.casefold(): tag
        for locale in reversed(INTERFACE_LANGUAGES)
        for code, called in Locale(locale).languages.items()
        if (tag := _from_code(str(code).lower()))
    }
    variants = ("en-GB", "en-US", "pt-BR", "pt-PT", "zh-CN", "zh-TW", "es-MX", "fr-CA", "de-CH")
    shown = {
        name(tag, locale).casefold(): tag for tag in variants for locale in INTERFACE_LANGUAGES
    }
    return tags | shown | _EVERYDAY_NAMES


@cache
def _native_names() -> dict[str, str]:
    """Kept apart from `_names` because it reads a file for each language."""
    codes = [code for code in map(str, Locale("en").languages) if len(code) == 2 and exists(code)]
    return {
        called.casefold(): tag
        for code in codes
        if (called := _own_name(code)) and (tag := _from_code(code))
    }


def _own_name(code: str) -> str | None:
    # Straight from Babel's file: a `Locale` for each language would hold 100 MB for good.
    with open(resolve_locale_filename(code), "rb") as file:  # noqa: PTH123
        called: str | None = pickle.load(file).get("languages", {}).get(code)
    return called
