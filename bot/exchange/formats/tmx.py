"""Reads TMX (Translation Memory eXchange) 1.1 to 1.4, and writes 1.4."""

import html
import re
import time
from collections.abc import Generator, Iterable, Iterator
from importlib.metadata import version
from typing import IO, Any
from xml.sax.saxutils import escape

from lxml import etree

from bot.exchange import decoding
from bot.exchange.context import ReadContext
from bot.exchange.errors import MAX_RECORD_BYTES, DamagedFileError, UnreadableFileError
from bot.exchange.language_tags import find_language, parse_language
from bot.records import Phrase

_BLOCK_BYTES = 65_536
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

# XML can't hold these characters in any spelling, so a placeholder of this type stands for each.
_ILLEGAL_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CHARACTER_TYPE = re.compile("x-char-(?P<hex>00[01][0-9A-F]|FFF[EF])")

# Inline elements whose content is text. All others hold a code of the original document.
_TEXT_ELEMENTS = ("hi", "g", "mrk")
# Codes of HTML and RTF that separate two words.
_BREAK_CODE = re.compile(r"<br\b|\\(?:[nt]|line|par|tab)\b|&nbsp;", re.IGNORECASE)
# Trados takes a letter such as `&uuml;` for a code.
_HTML_ENTITY = re.compile(r"&#?\w{1,32};")
# Markup, also where it is cut at an attribute, and the codes of RTF and of page layout.
_FORMATTING_CODE = re.compile(r"""[<>]|=["']|^\s*(?:\{?\\|\}|#!\[)""")


def read(stream: IO[bytes], context: ReadContext) -> Iterator[Phrase]:
    default_source = ""
    for element in _header_and_units(stream, context.encoding):
        context.line = element.sourceline
        if element.tag.endswith("header"):
            default_source = element.get("srclang", "")
        else:
            tags, texts = _variants(element, default_source)
            yield from context.phrases_or_skip(tuple(tags), texts)


def write(batches: Iterable[list[Phrase]]) -> Generator[bytes, None, None]:
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="Starling" creationtoolversion="{version("starling-translator")}"'
        ' segtype="paragraph" o-tmf="Starling" adminlang="en" srclang="*all*"'
        ' datatype="plaintext"/>\n<body>\n'
    ).encode()
    for batch in batches:
        yield "".join(map(_unit_xml, batch)).encode()
    yield b"</body>\n</tmx>\n"


def _header_and_units(stream: IO[bytes], encoding: str | None) -> Iterator[Any]:
    """Yields the header and each translation unit, and frees each once it has been read.

    `encoding` overrides the one that the file declares.
    """
    if encoding:
        blocks = decoding.as_utf8(stream, encoding, _BLOCK_BYTES)
    else:
        blocks = iter(lambda: stream.read(_BLOCK_BYTES), b"")
    parser: Any = etree.XMLPullParser(
        tag=("{*}header", "{*}tu"),
        encoding="utf-8" if encoding else None,
        resolve_entities="internal",  # type: ignore[arg-type]
        remove_comments=True,
        remove_pis=True,
    )
    bytes_since_element = 0
    try:
        for block in blocks:
            parser.feed(block)
            bytes_since_element += len(block)
            for _, element in parser.read_events():
                bytes_since_element = 0
                yield element
                while element.getprevious() is not None:
                    del element.getparent()[0]
            if bytes_since_element > MAX_RECORD_BYTES:
                raise UnreadableFileError
        root = parser.close()
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+.*", "", error.msg)
        raise DamagedFileError(error.lineno or 1, cause) from None
    if etree.QName(root).localname != "tmx":
        raise UnreadableFileError


def _variants(unit: Any, default_source: str) -> tuple[list[str | None], list[str]]:
    """Returns a translation unit's languages and its texts, with the source language first."""
    tags, texts = [], []
    for segment in unit.iter("{*}seg"):
        variant = segment.getparent()
        label = variant.get(_XML_LANG) or variant.get("lang", "")  # TMX 1.1 has `lang`
        tags.append(parse_language(label))
        texts.append(_text(segment))
    source = parse_language(unit.get("srclang", default_source))
    if source and tags and tags[0] != source and (positions := find_language(source, tags)):
        tags.insert(0, tags.pop(positions[0]))
        texts.insert(0, texts.pop(positions[0]))
    return tags, texts


def _text(element: Any) -> str:
    """Returns a segment's words and placeholders, without its document's formatting codes."""
    text: str = element.text or ""
    for child in element:
        text_after = child.tail or ""
        has_space_beside = text[-1:].isspace() or text_after[:1].isspace()
        text += _inline_text(child, has_space_beside) + text_after
    return text


def _inline_text(element: Any, has_space_beside: bool) -> str:
    """Returns the text that an element inside a segment stands for."""
    _, _, name = element.tag.rpartition("}")  # without its namespace
    code = element.text or ""
    if name in _TEXT_ELEMENTS:
        return _text(element)
    if character := _CHARACTER_TYPE.fullmatch(element.get("type", "")):
        return chr(int(character["hex"], 16))
    if element.get("type") == "lb" or _BREAK_CODE.match(code):
        return "" if has_space_beside else " "
    if _HTML_ENTITY.fullmatch(code):
        return html.unescape(code)
    if name == "ph" and not _FORMATTING_CODE.search(code):
        return code  # a placeholder such as `{name}` or `%d`
    return ""


def _unit_xml(phrase: Phrase) -> str:
    source, target = phrase.pair
    created = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(phrase.created))
    return (
        f'<tu srclang="{source}" creationdate="{created}">\n'
        f' <tuv xml:lang="{source}"><seg>{_escape(phrase.source)}</seg></tuv>\n'
        f' <tuv xml:lang="{target}"><seg>{_escape(phrase.target)}</seg></tuv>\n</tu>\n'
    )


def _escape(text: str) -> str:
    text = escape(text).replace("\r", "&#13;")  # a parser would read a bare one as a line feed
    return _ILLEGAL_IN_XML.sub(_character_placeholder, text)


def _character_placeholder(character: re.Match[str]) -> str:
    return f'<ph type="x-char-{ord(character.group()):04X}"/>'
