"""TMX: reads 1.1 to 1.4, writes 1.4."""

import html
import re
import time
from collections.abc import Generator, Iterable, Iterator
from importlib.metadata import version
from typing import IO, Any
from xml.sax.saxutils import escape

from lxml import etree

from bot.exchange.formats import decoding
from bot.exchange.formats.reading import (
    MAX_RECORD_BYTES,
    Reading,
    damaged,
    language,
    places,
    unreadable,
)
from bot.records import Phrase

_CHUNK_BYTES = 1 << 16
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CHARACTER = re.compile("x-char-(00[01][0-9A-F]|FFF[EF])")
# Codes of HTML and RTF that part two words.
_BREAK = re.compile(r"<br\b|\\(?:[nt]|line|par|tab)\b|&nbsp;", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,32};")  # Trados takes a letter such as `&uuml;` for a code
# Markup, whole or cut at an attribute, and the codes of RTF and of page layout.
_FORMATTING = re.compile(r"""[<>]|=["']|^\s*(?:\{?\\|\}|#!\[)""")


def read(stream: IO[bytes], reading: Reading) -> Iterator[Phrase]:
    usual_source = ""
    for element in _elements(stream, reading):
        reading.line = element.sourceline
        if element.tag.endswith("header"):
            usual_source = element.get("srclang", "")
            continue
        tags, texts = [], []
        for segment in element.iter("{*}seg"):
            variant = segment.getparent()
            tags.append(language(variant.get(_XML_LANG) or variant.get("lang", "")))
            texts.append(_text(segment))
        source = language(element.get("srclang", usual_source))
        if source and tags[:1] != [source] and (found := places(source, tags)):
            tags.insert(0, tags.pop(found[0]))
            texts.insert(0, texts.pop(found[0]))
        yield from reading.unit(tuple(tags), texts)


def write(batches: Iterable[list[Phrase]]) -> Generator[bytes, None, None]:
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="Starling" creationtoolversion="{version("starling-translator")}"'
        ' segtype="paragraph" o-tmf="Starling" adminlang="en" srclang="*all*"'
        ' datatype="plaintext"/>\n<body>\n'
    ).encode()
    for batch in batches:
        yield "".join(map(_unit, batch)).encode()
    yield b"</body>\n</tmx>\n"


def _elements(stream: IO[bytes], reading: Reading) -> Iterator[Any]:
    """The header and the units, each freed once it has been read."""
    parser: Any = etree.XMLPullParser(
        tag=("{*}header", "{*}tu"),
        encoding="utf-8" if reading.encoding else None,
        resolve_entities="internal",  # type: ignore[arg-type]
        remove_comments=True,
        remove_pis=True,
    )
    chunks: Iterator[bytes] = iter(lambda: stream.read(_CHUNK_BYTES), b"")
    if reading.encoding:  # the user's word against the file's own declaration
        chunks = decoding.as_utf8(stream, reading, _CHUNK_BYTES)
    held = 0
    try:
        for chunk in chunks:
            parser.feed(chunk)
            held += len(chunk)
            for _, element in parser.read_events():
                held = 0
                yield element
                while element.getprevious() is not None:
                    del element.getparent()[0]
            if held > MAX_RECORD_BYTES:
                raise unreadable()
        root = parser.close()
    except etree.XMLSyntaxError as error:
        raise damaged(error.lineno or 1, re.sub(r", line \d+.*", "", error.msg)) from None
    if etree.QName(root).localname != "tmx":
        raise unreadable()


def _text(element: Any) -> str:
    """A segment's words and placeholders, without the formatting codes of its document."""
    text: str = element.text or ""
    for child in element:
        tail = child.tail or ""
        name, code = child.tag.rpartition("}")[2], child.text or ""
        if name in ("hi", "g", "mrk"):
            text += _text(child)
        elif character := _CHARACTER.fullmatch(child.get("type", "")):
            text += chr(int(character[1], 16))
        elif child.get("type") == "lb" or _BREAK.match(code):
            text += "" if text[-1:].isspace() or tail[:1].isspace() else " "
        elif _ENTITY.fullmatch(code):
            text += html.unescape(code)
        elif name == "ph" and not _FORMATTING.search(code):
            text += code
        text += tail
    return text


def _unit(phrase: Phrase) -> str:
    source, target = phrase.pair
    created = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(phrase.created))
    return (
        f'<tu srclang="{source}" creationdate="{created}">\n'
        f' <tuv xml:lang="{source}"><seg>{_escaped(phrase.source)}</seg></tuv>\n'
        f' <tuv xml:lang="{target}"><seg>{_escaped(phrase.target)}</seg></tuv>\n</tu>\n'
    )


def _escaped(text: str) -> str:
    """XML can't hold most control characters in any spelling, so a placeholder stands for each."""
    text = escape(text).replace("\r", "&#13;")
    return _NOT_XML.sub(lambda found: f'<ph type="x-char-{ord(found[0]):04X}"/>', text)
