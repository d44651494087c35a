"""What one cell of a header says: a language, or a role such as “source”."""

import re
from enum import IntEnum, auto
from typing import NamedTuple

from bot.exchange.formats.reading import language
from bot.text.languages import base

ROLES = ("source", "target", "source_language", "target_language")

_SYNONYMS = {
    synonym: role
    for role, synonyms in zip(
        ROLES,
        (
            "source source_text src original text front term word phrase"
            " quelle quelltext ausgangstext originaltext vorderseite begriff wort"
            " origen fuente texto texto_original texto_de_origen anverso término palabra frase"
            " texte texte_source texte_original recto terme mot"
            " источник оригинал исходный_текст текст термин слово фраза"
            " 原文 源文 源文本 正面 术语 单词",
            "target target_text tgt trg translation translated_text back"
            " ziel zieltext übersetzung rückseite"
            " destino texto_de_destino traducción reverso"
            " cible texte_cible traduction verso"
            " цель перевод целевой_текст"
            " 译文 翻译 目标 目标文本 背面",
            "source_language source_lang src_lang from ausgangssprache quellsprache"
            " idioma_de_origen langue_source исходный_язык язык_оригинала 源语言",
            "target_language target_lang tgt_lang to zielsprache"
            " idioma_de_destino langue_cible целевой_язык язык_перевода 目标语言",
        ),
        strict=True,
    )
    for synonym in synonyms.split()
}
# Codes of Indonesian, Norwegian and so on, which more often head a column of something else.
_DOUBTFUL = {"id", "no", "nr", "cat", "lit", "src", "tel", "to", "vol"}


class Form(IntEnum):
    """How a heading names its language, plainest first."""

    BARE = auto()  # de, German, German (de-AT)
    ROLE = auto()  # Target (German), German translation
    QUALIFIED = auto()  # German (plural)
    ASIDE = auto()  # Example (German)
    DOUBTFUL = auto()  # ID, New


class Heading(NamedTuple):
    form: Form
    tag: str


def role(cell: str) -> str | None:
    return _SYNONYMS.get("_".join(_words(cell)))


def tag(cell: str) -> str:
    return found.tag if (found := heading(cell)) else ""


def heading(cell: str) -> Heading | None:
    cell = cell.strip().rstrip(":")
    if whole := language(cell):
        return Heading(Form.DOUBTFUL if _is_doubtful(cell, whole) else Form.BARE, whole)
    outside, _, inside = cell.removesuffix(")").partition("(")
    plain, detail = language(outside), language(inside)
    if detail and (not plain or role(outside) or _is_doubtful(outside, plain)):
        return Heading(Form.ROLE if role(outside) else Form.ASIDE, detail)
    if plain and _is_doubtful(outside, plain):
        return Heading(Form.DOUBTFUL, plain)
    if plain:
        regional = language(f"{plain}-{inside}") if len(inside) == 2 else None
        for exact in (detail, regional, language(f"{inside} {outside}")):
            if exact and base(exact) == base(plain):
                return Heading(Form.BARE, exact)
        return Heading(Form.QUALIFIED, plain)
    rest = " ".join(word for word in _words(cell) if role(word) not in ROLES[:2])
    # A name only: with a code, "my word" would be Burmese.
    named = None if is_code(rest) else language(rest)
    return Heading(Form.ROLE, named) if named else None


def is_code(cell: str) -> bool:
    return cell.isascii() and len(cell.strip()) <= 3


def _is_doubtful(label: str, tag: str) -> bool:
    """Rare languages have only three-letter codes, many of which are words."""
    label = label.strip().casefold()
    return label in _DOUBTFUL or (is_code(label) and len(label) == len(base(tag)) == 3)


def _words(cell: str) -> list[str]:
    return re.findall(r"[^\W_]+", cell.casefold())
