"""Reads one cell of a header, which may name a language or a role such as “source”."""

import re
from enum import IntEnum, StrEnum, auto
from typing import NamedTuple

from bot.exchange.language_tags import parse_language
from bot.text.languages import base


class Role(StrEnum):
    """What a column holds. The values are the headings of Starling's own CSV files."""

    SOURCE = auto()
    TARGET = auto()
    SOURCE_LANGUAGE = auto()
    TARGET_LANGUAGE = auto()


TEXT_ROLES = (Role.SOURCE, Role.TARGET)

# One line for each of the bot's languages. An underscore joins the words of one heading.
_SYNONYMS = {
    Role.SOURCE: """
        source source_text src original text front term word phrase
        quelle quelltext ausgangstext originaltext vorderseite begriff wort
        origen fuente texto texto_original texto_de_origen anverso término palabra frase
        texte texte_source texte_original recto terme mot
        источник оригинал исходный_текст текст термин слово фраза
        原文 源文 源文本 正面 术语 单词
    """,
    Role.TARGET: """
        target target_text tgt trg translation translated_text back
        ziel zieltext übersetzung rückseite
        destino texto_de_destino traducción reverso
        cible texte_cible traduction verso
        цель перевод целевой_текст
        译文 翻译 目标 目标文本 背面
    """,
    Role.SOURCE_LANGUAGE: """
        source_language source_lang src_lang from
        ausgangssprache quellsprache
        idioma_de_origen
        langue_source
        исходный_язык язык_оригинала
        源语言
    """,
    Role.TARGET_LANGUAGE: """
        target_language target_lang tgt_lang to
        zielsprache
        idioma_de_destino
        langue_cible
        целевой_язык язык_перевода
        目标语言
    """,
}
_ROLE_OF_SYNONYM = {word: role for role, words in _SYNONYMS.items() for word in words.split()}
# Codes of Indonesian, Norwegian and so on, which more often head a column of something else.
_AMBIGUOUS_CODES = {"id", "no", "nr", "cat", "lit", "src", "tel", "to", "vol"}
_LONGEST_CODE = 3
_REGION_CODE_LETTERS = 2


class Form(IntEnum):
    """How a heading names its language. The lower the form, the likelier a column of phrases."""

    LANGUAGE_ONLY = auto()  # de, German, German (de-AT)
    WITH_ROLE = auto()  # Target (German), German translation
    WITH_REMARK = auto()  # German (plural)
    IN_REMARK = auto()  # Example (German)
    AMBIGUOUS_CODE = auto()  # ID, New


class LanguageHeading(NamedTuple):
    """A heading that names a language."""

    form: Form
    tag: str


def role(cell: str) -> Role | None:
    """Returns the role that the cell names, if any."""
    return _ROLE_OF_SYNONYM.get("_".join(_words(cell)))


def language(cell: str) -> str:
    """Returns the tag of the language that the cell names in any form, or an empty string."""
    heading = language_heading(cell)
    return heading.tag if heading else ""


def language_heading(cell: str) -> LanguageHeading | None:
    """Returns the language that the cell names and the form in which it does, if any."""
    cell = cell.strip().rstrip(":")
    if tag := parse_language(cell):
        form = Form.AMBIGUOUS_CODE if _is_ambiguous(cell, tag) else Form.LANGUAGE_ONLY
        return LanguageHeading(form, tag)
    label, _, remark = cell.removesuffix(")").partition("(")
    return _with_remark(label, remark) or _beside_role(cell)


def could_be_code(cell: str) -> bool:
    """Whether the cell has the shape of a language code, rather than of a name."""
    return cell.isascii() and len(cell.strip()) <= _LONGEST_CODE


def _with_remark(label: str, remark: str) -> LanguageHeading | None:
    """Reads a heading of the form `label (remark)`, where either part may be the language."""
    label_tag, remark_tag = parse_language(label), parse_language(remark)
    if remark_tag and role(label):
        return LanguageHeading(Form.WITH_ROLE, remark_tag)
    if label_tag and not _is_ambiguous(label, label_tag):
        if variety := _variety_in_remark(label, label_tag, remark):
            return LanguageHeading(Form.LANGUAGE_ONLY, variety)
        return LanguageHeading(Form.WITH_REMARK, label_tag)
    if remark_tag:
        return LanguageHeading(Form.IN_REMARK, remark_tag)
    if label_tag:
        return LanguageHeading(Form.AMBIGUOUS_CODE, label_tag)
    return None


def _variety_in_remark(label: str, label_tag: str, remark: str) -> str | None:
    """Returns the tag for `German (de-AT)`, `German (AT)` or `Chinese (Traditional)`."""
    spellings = [remark]
    if len(remark) == _REGION_CODE_LETTERS:
        spellings.append(f"{label_tag}-{remark}")
    spellings.append(f"{remark} {label}")
    for tag in map(parse_language, spellings):
        if tag and base(tag) == base(label_tag):
            return tag
    return None


def _beside_role(cell: str) -> LanguageHeading | None:
    """Reads a heading such as `German translation`."""
    name = " ".join(word for word in _words(cell) if role(word) not in TEXT_ROLES)
    if could_be_code(name):  # "my word" is not Burmese
        return None
    tag = parse_language(name)
    return LanguageHeading(Form.WITH_ROLE, tag) if tag else None


def _is_ambiguous(label: str, tag: str) -> bool:
    """Whether a label that parses as that language may well mean something else."""
    label = label.strip().casefold()
    # Rare languages have only three-letter codes, many of which are words.
    is_rare_code = could_be_code(label) and len(label) == len(base(tag)) == _LONGEST_CODE
    return is_rare_code or label in _AMBIGUOUS_CODES


def _words(cell: str) -> list[str]:
    return re.findall(r"[^\W_]+", cell.casefold())
