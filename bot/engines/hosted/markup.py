"""Prepares a segment for a service that protects markers only in XML or HTML."""

import html
import re
from collections.abc import Iterable

from bot.engines.masking import MARKER

_FORBIDDEN_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def has_markers(texts: Iterable[str]) -> bool:
    return any(map(MARKER.search, texts))


def escape(text: str) -> str:
    """Returns the text as well-formed markup. Postprocessing unescapes every engine's answer."""
    return html.escape(_FORBIDDEN_IN_XML.sub(" ", text), quote=False)
