"""The rules by which the fake Telegram refuses a request, as Telegram documents them."""

import html
import re
import time
from collections import defaultdict, deque
from typing import NamedTuple

MAX_TEXT_LENGTH = 4096  # in UTF-16 code units
MAX_CAPTION_LENGTH = 1024
MAX_MARKUP_BYTES = 32_768
MAX_STYLES = 100
MAX_BUTTONS = 100
MAX_BUTTONS_IN_ROW = 8
MAX_BUTTON_DATA_BYTES = 64

TAG = re.compile(
    r"<(?P<closing>/?)(?P<name>b|i|s|u|code|pre|a|tg-spoiler)"
    r'(?P<attributes>(?: (?:href|class)="[^"<>]*")?)>'
)
UNESCAPED = re.compile(r"<|&(?!(lt|gt|amp|quot|#\d+|#x[0-9a-f]+);)")


class Refusal(Exception):
    """An error response of the Bot API."""

    def __init__(self, description, status=400, **parameters):
        self.status = status
        self.body = {"ok": False, "error_code": status, "description": description}
        if parameters:
            self.body["parameters"] = parameters


class Style(NamedTuple):
    """An HTML element in a message."""

    tag: str
    attributes: str
    text: str


class RateLimit(NamedTuple):
    """How many messages and edits are allowed in a period."""

    seconds: int
    messages: int


ALL_CHATS_LIMIT = RateLimit(seconds=1, messages=31)
PRIVATE_CHAT_LIMIT = RateLimit(seconds=1, messages=5)
GROUP_LIMIT = RateLimit(seconds=60, messages=20)


class FloodControl:
    """Counts the bot's messages, and refuses those that come too fast."""

    def __init__(self):
        self.group_limit = GROUP_LIMIT
        self.refusals = 0
        self._send_times = defaultdict(deque)

    def count(self, chat):
        now = time.monotonic()
        chat_limit = PRIVATE_CHAT_LIMIT if chat > 0 else self.group_limit
        limits = {"all chats": ALL_CHATS_LIMIT, chat: chat_limit}
        for scope, limit in limits.items():
            times = self._send_times[scope]
            while times and times[0] <= now - limit.seconds:
                times.popleft()
            if len(times) >= limit.messages:
                self.refusals += 1
                wait = int(times[0] + limit.seconds - now) + 1
                raise Refusal(f"Too Many Requests: retry after {wait}", 429, retry_after=wait)
        for scope in limits:
            self._send_times[scope].append(now)


def parse_content(fields, text_field, max_length):
    """Returns a request's plain text, its styles, and its buttons' data by label."""
    markup = fields.get(text_field, "")
    text, styles = parse_html(markup) if fields.get("parse_mode") == "HTML" else (markup, [])
    if not text.strip():
        raise Refusal("Bad Request: message text is empty")
    length = len(text.encode("utf-16-le")) // 2
    if length > max_length or len(markup.encode()) > MAX_MARKUP_BYTES:
        raise Refusal("Bad Request: message is too long")
    return text, styles, _parse_keyboard(fields.get("reply_markup", {}).get("inline_keyboard", []))


def parse_html(markup):
    """Returns the plain text and the styles of a message in Telegram's subset of HTML."""
    text = ""
    styles = []
    open_tags = []
    position = 0
    for tag in TAG.finditer(markup):
        text += _unescape(markup[position : tag.start()])
        position = tag.end()
        if not tag["closing"]:
            open_tags.append((tag, len(text)))
            continue
        opening, start = open_tags.pop() if open_tags else (None, 0)
        if not opening or opening["name"] != tag["name"]:
            raise Refusal("Bad Request: can't parse entities: unmatched end tag")
        attributes = html.unescape(opening["attributes"].strip())
        styles.append(Style(tag["name"], attributes, text[start:]))
    if open_tags:
        raise Refusal("Bad Request: can't parse entities: unclosed tag")
    return text + _unescape(markup[position:]), styles[:MAX_STYLES]


def _unescape(text):
    if UNESCAPED.search(text):
        raise Refusal("Bad Request: can't parse entities")
    return html.unescape(text)


def _parse_keyboard(rows):
    """Returns each button's data or URL by its label. A repeated label gets a ' added."""
    buttons = [button for row in rows for button in row]
    if len(buttons) > MAX_BUTTONS or any(len(row) > MAX_BUTTONS_IN_ROW for row in rows):
        raise Refusal("Bad Request: reply markup is too long")
    by_label = {}
    for button in buttons:
        data = button.get("callback_data")
        if data is not None and not 1 <= len(data.encode()) <= MAX_BUTTON_DATA_BYTES:
            raise Refusal("Bad Request: BUTTON_DATA_INVALID")
        label = button["text"]
        while label in by_label:
            label += "'"
        by_label[label] = data or button["url"]
    return by_label
