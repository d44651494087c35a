"""Turns language codes and names into BCP 47 tags such as `de` and `pt-BR`, and describes tags."""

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

_CODE = re.compile(
    r"(?P<language>[a-z]{2,3})"
    r"(?:[-_](?P<script>[a-z]{4}))?"
    r"(?:[-_](?:01|(?P<region>[a-z]{2}|\d{3})))?"  # old Trados files write "01" for no region
    r"(?:[-_]\w{4,8})*"
)
_SCRIPT_CODE_LENGTH = 4
_PREFERRED_CODES = {"no": "nb", "tl": "fil", "zt": "zh-TW"}
_NOT_LANGUAGES = ("und", "mul", "zxx")  # undetermined, multiple, and no linguistic content
_EVERYDAY_NAMES = {"farsi": "fa", "mandarin": "zh", "brazilian": "pt-BR", "tagalog": "fil"}
# These can be typed as `name` shows them: "Portuguese (Brazil)".
_COMMON_VARIANTS = ("en-GB", "en-US", "pt-BR", "pt-PT", "zh-CN", "zh-TW", "es-MX", "fr-CA", "de-CH")
_MAX_CHARACTERS_SHOWN = 40


@lru_cache(maxsize=1024)
def parse(text: str) -> str:
    """Returns the tag for a code or a name, such as `pt_br`, `deu`, `German` or `Deutsch`."""
    typed = " ".join(text.casefold().split())
    tag = _tag_for_code(typed) or _tags_by_name().get(typed) or _tags_by_native_name().get(typed)
    if not tag:
        raise StarlingError(
            "I don't know the language “{name}”. Try a name or a code, such as German or de.",
            name=text[:_MAX_CHARACTERS_SHOWN],
        )
    return tag


def base(tag: str) -> str:
    """Returns the tag without its script or region: `pt` for `pt-BR`."""
    return tag.partition("-")[0]


@lru_cache(maxsize=1024)
def variety(tag: str) -> str:
    """Returns the tag without a default script or region: `de-DE` is `de`, but `pt-BR` stays."""
    language, *subtags = tag.split("-")
    # CLDR takes plain Portuguese to be Brazilian; Starling's users ask for that as pt-BR.
    defaults = ["PT"] if language == "pt" else _likely_subtags(language)
    return language if set(subtags) <= set(defaults) else tag


def is_official_in_region(tag: str) -> bool:
    """Whether the language is official in the tag's region, as in `pt-BR`, or it names none."""
    language, _, region = tag.partition("-")
    official = get_official_languages(region, de_facto=True)
    return not official or language in {code.partition("_")[0] for code in official}


@lru_cache(maxsize=1024)
def script(tag: str) -> str:
    """Returns the ISO 15924 code of the script that the language is written in, such as `Cyrl`."""
    for subtag in tag.split("-") + _likely_subtags(tag):
        if len(subtag) == _SCRIPT_CODE_LENGTH:
            return subtag
    return "Latn"


@lru_cache(maxsize=1024)
def name(tag: str, locale: str = "en") -> str:
    """Returns the language's name for a reader of `locale`, such as "Portuguese (Brazil)"."""
    names = Locale.parse(locale)
    language, *subtags = tag.split("-")
    language_name: str = names.languages.get(language, language)
    capitalised = language_name[0].upper() + language_name[1:]
    if not subtags:
        return capitalised
    details = [names.scripts.get(each) or names.territories.get(each, each) for each in subtags]
    return f"{capitalised} ({', '.join(details)})"


def _likely_subtags(tag: str) -> list[str]:
    """Returns the script and region that CLDR assumes for a tag: `Latn` and `DE` for `de`."""
    likely = get_global("likely_subtags")
    full_code = likely.get(tag.replace("-", "_")) or likely.get(base(tag), "")
    _, *subtags = str(full_code).split("_")
    return subtags


def _tag_for_code(code: str) -> str | None:
    """Returns the tag for a code in lower case, or None if it is no known language's."""
    match = _CODE.fullmatch(code)
    if not match:
        return None
    language = _preferred_code(match["language"])
    if base(language) not in Locale("en").languages or language in _NOT_LANGUAGES:
        return None
    script_code = (match["script"] or "").title()
    region = (match["region"] or "").upper()
    if language == "zh":
        return _chinese_tag(script_code, region)
    return "-".join(subtag for subtag in (language, script_code, region) if subtag)


def _preferred_code(language: str) -> str:
    """Returns the usual code for an outdated or three-letter one: `he` for `iw`."""
    if language in _PREFERRED_CODES:
        return _PREFERRED_CODES[language]
    alias: str = get_global("language_aliases").get(language, language)
    without_subtags, _, _ = _PREFERRED_CODES.get(alias, alias).partition("_")
    return without_subtags


def _chinese_tag(script_code: str, region: str) -> str:
    """Returns `zh-TW` for all traditional Chinese, and `zh-CN` or `zh` for simplified."""
    if script_code == "Hant" or (not script_code and region in ("TW", "HK", "MO")):
        return "zh-TW"
    return "zh-CN" if region == "CN" else "zh"


@cache
def _tags_by_name() -> dict[str, str]:
    """Returns the tag for each language's name in the interface languages."""
    tags = {}
    for locale in reversed(INTERFACE_LANGUAGES):  # so that the first wins a shared name
        for code, language_name in Locale(locale).languages.items():
            if tag := _tag_for_code(str(code).lower()):
                tags[language_name.casefold()] = tag
    for variant in _COMMON_VARIANTS:
        for locale in INTERFACE_LANGUAGES:
            tags[name(variant, locale).casefold()] = variant
    return tags | _EVERYDAY_NAMES


@cache
def _tags_by_native_name() -> dict[str, str]:
    """Returns the tag for each language's name in itself. It is slow: it reads a file for each."""
    tags = {}
    for code in map(str, Locale("en").languages):
        if len(code) == 2 and exists(code):
            native_name = _native_name(code)
            tag = _tag_for_code(code)
            if native_name and tag:
                tags[native_name.casefold()] = tag
    return tags


def _native_name(code: str) -> str | None:
    # Straight from Babel's file: a `Locale` for each language would stay in memory for good.
    with open(resolve_locale_filename(code), "rb") as file:  # noqa: PTH123
        native_name: str | None = pickle.load(file).get("languages", {}).get(code)
    return native_name
