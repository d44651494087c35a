"""Finds the pronouns of the third person, whose form depends on a noun that came earlier."""

from bot.text import words
from bot.text.languages import base

_PRONOUNS = {
    language: frozenset(listed.split())
    for language, listed in {
        "de": "er ihn ihm sie ihr es ihnen",
        "en": "he him his she her it its they them their",
        "es": "él ella ellos ellas lo la los las le les",
        "fr": "il elle ils elles le la les lui leur",
        "it": "lui lei loro lo la li le gli",
        "nl": "hij hem zij ze haar het hen hun",
        "pl": "on ona ono oni one go jego ją je ich jej mu im nim nią",
        "pt": "ele ela eles elas o a os as lo la los las lhe lhes",
        "ru": "он она оно они его её ее их ему ей им него неё нее них нему ней ним нём",
        "uk": "він вона воно вони його її їх йому їй їм нього неї них ним нею",
    }.items()
}


def in_text(text: str, language: str) -> set[str]:
    """Returns the text's pronouns in lower case. A capital in mid-sentence marks polite address."""
    first, *rest = words.words(text.replace("'", " ").replace("’", " ")) or [""]
    return {first.lower(), *rest} & _PRONOUNS.get(base(language), frozenset())


def may_refer_back(text: str, language: str) -> bool:
    """Whether the text has such a pronoun, or is in a language whose pronouns are not listed."""
    return base(language) not in _PRONOUNS or bool(in_text(text, language))
