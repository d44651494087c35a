"""A Bot API server on loopback that holds a bot to Telegram's limits."""

import asyncio
import html
import itertools
import json
import re
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field

from aiohttp import web

TOKEN = "123456:SECRET-token_of-the-bot"
BOT = {"id": 123456, "is_bot": True, "first_name": "Starling", "username": "starling_bot"}
JSON_FIELDS = {"reply_markup", "reply_parameters", "results", "commands", "scope", "button"}
NUMBER_FIELDS = {"chat_id", "message_id", "message_thread_id", "offset", "timeout", "user_id"}
TAG = re.compile(r'<(/?)(b|i|code|pre|a|tg-spoiler)((?: (?:href|class)="[^"<>]*")?)>')
# Seconds, and the messages and edits allowed in them.
ALL_CHATS, ONE_CHAT, ONE_GROUP = (1, 31), (1, 5), (60, 20)


class Refusal(Exception):
    def __init__(self, description, status=400, **parameters):
        self.status = status
        self.body = {"ok": False, "error_code": status, "description": description}
        if parameters:
            self.body["parameters"] = parameters


@dataclass
class Sent:
    """One of the bot's messages, as it stands now."""

    id: int
    chat: int
    fields: dict
    text: str = ""
    styles: list = field(default_factory=list)  # (tag, attributes, text)
    buttons: dict = field(default_factory=dict)  # label: data
    file: tuple | None = None  # name, content
    edits: int = 0
    deleted: bool = False
    time: float = field(default_factory=time.perf_counter)

    @property
    def quoted(self):
        return self.fields.get("reply_parameters", {}).get("message_id")

    @property
    def first_row(self):
        return self.text.split("\n")[2]

    def use(self, text):
        """The label of the button for the row with this text."""
        lines = self.text.split("\n")
        return f"Use {lines[lines.index(text) - 1][0]}"

    def styled(self, tag):
        return [text for name, _, text in self.styles if name == tag]


def parse_html(markup):
    text, styles, opened, position = "", [], [], 0
    for tag in [*TAG.finditer(markup), None]:
        between = markup[position : tag.start() if tag else None]
        if re.search(r"<|&(?!(lt|gt|amp|quot|#\d+|#x[0-9a-f]+);)", between):
            raise Refusal("Bad Request: can't parse entities")
        text += html.unescape(between)
        if tag and not tag[1]:
            opened.append((tag[2], html.unescape(tag[3].strip()), len(text)))
        elif tag:
            if not opened or opened[-1][0] != tag[2]:
                raise Refusal("Bad Request: can't parse entities: unmatched end tag")
            name, attributes, start = opened.pop()
            styles.append((name, attributes, text[start:]))
        position = tag.end() if tag else position
    if opened:
        raise Refusal("Bad Request: can't parse entities: unclosed tag")
    return text, styles[:100]


class FakeTelegram:
    def __init__(self, flood_limits=False):
        self.flood_limits = flood_limits
        self.group_limit = ONE_GROUP
        self.sent = defaultdict(list)  # by chat
        self.calls = []  # (method, fields)
        self.answers = {}  # to taps and inline queries, by their id
        self.faults = []  # refusals that were the bot's own fault
        self.flood_waits = 0
        self.admins = set()  # (group, user)
        self.anonymous = set()  # users
        self.files = {}
        self.reads_groups = True
        self.refuse = lambda method, fields: None  # may raise Refusal
        self.on_message = lambda sent: None
        self.updates = deque()
        self.ids = itertools.count(1)
        self._update_ids = itertools.count(1000)
        self._messages = {}
        self._recent = defaultdict(deque)
        self._changed = asyncio.Event()
        self._arrived = asyncio.Event()

    async def __aenter__(self):
        app = web.Application(client_max_size=50_000_000)
        app.router.add_post("/bot{token}/{method}", self._call)
        app.router.add_get(f"/file/bot{TOKEN}/{{name}}", self._download)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def environment(self):
        return {"STARLING_TOKEN": TOKEN, "STARLING_TELEGRAM_URL": self.url}

    def update(self, **event):
        return {"update_id": next(self._update_ids), **event}

    def push(self, **event):
        self.deliver(update := self.update(**event))
        return update

    def deliver(self, update):
        self.updates.append(update)
        self._arrived.set()

    def called(self, method):
        return [fields for name, fields in self.calls if name == method]

    async def until(self, condition, timeout=30):
        """Waits for the bot to make `condition()` true, and returns its value."""
        async with asyncio.timeout(timeout):
            while not (value := condition()):
                await self._changed.wait()
        return value

    def number_from(self, first):
        self.ids, self._update_ids = itertools.count(first), itertools.count(first)

    def forget(self):
        """Keeps a long benchmark from measuring this server's own memory."""
        for record in (self.sent, self.calls, self._messages):
            record.clear()

    def remember(self, message):
        self._messages[message["chat"]["id"], message["message_id"]] = message

    def as_json(self, sent):
        kind = "private" if sent.chat > 0 else "supergroup"
        message = {"message_id": sent.id, "date": int(time.time()), "from": BOT, "text": sent.text}
        message["chat"] = {"id": sent.chat, "type": kind}
        if topic := sent.fields.get("message_thread_id"):
            message |= {"message_thread_id": topic, "is_topic_message": True}
        if quoted := self._messages.get((sent.chat, sent.quoted)):
            message["reply_to_message"] = quoted
        return message

    async def _download(self, request):
        return web.Response(body=self.files[request.match_info["name"]])

    async def _call(self, request):
        method, fields = request.match_info["method"], dict(await request.post())
        for name in fields.keys() & (JSON_FIELDS | NUMBER_FIELDS):
            fields[name] = json.loads(fields[name])
        try:
            if request.match_info["token"] != TOKEN:
                raise Refusal("Unauthorized", 401)
            self.refuse(method, fields)
            if self.flood_limits and method.startswith(("send", "edit")):
                self._count(fields["chat_id"])
            try:
                result = await getattr(self, f"_{method}", self._accept)(fields)
            except Refusal as refusal:
                if not re.search("not modified|not found", refusal.body["description"]):
                    self.faults.append((method, refusal.body))
                raise
            self.calls.append((method, fields))
            return web.json_response({"ok": True, "result": result})
        except Refusal as refusal:
            return web.json_response(refusal.body, status=refusal.status)
        finally:
            self._changed.set()
            self._changed = asyncio.Event()

    def _count(self, chat):
        now = time.monotonic()
        limits = {None: ALL_CHATS, chat: ONE_CHAT if chat > 0 else self.group_limit}
        for key, (seconds, most) in limits.items():
            recent = self._recent[key]
            while recent and recent[0] <= now - seconds:
                recent.popleft()
            if len(recent) >= most:
                self.flood_waits += 1
                wait = int(recent[0] + seconds - now) + 1
                raise Refusal(f"Too Many Requests: retry after {wait}", 429, retry_after=wait)
        for key in limits:
            self._recent[key].append(now)

    async def _accept(self, fields):
        return True

    async def _getMe(self, fields):
        return BOT | {"can_read_all_group_messages": self.reads_groups}

    async def _getUpdates(self, fields):
        while self.updates and self.updates[0]["update_id"] < fields.get("offset", 0):
            self.updates.popleft()
        if not self.updates:
            self._arrived.clear()
            try:
                async with asyncio.timeout(fields.get("timeout", 0)):
                    await self._arrived.wait()
            except TimeoutError:
                pass
        return list(itertools.islice(self.updates, 100))

    async def _getChatMember(self, fields):
        user = {"id": fields["user_id"], "is_bot": False, "first_name": "Member"}
        anonymous = fields["user_id"] in self.anonymous
        if (fields["chat_id"], fields["user_id"]) in self.admins:
            return {"status": "creator", "user": user, "is_anonymous": anonymous}
        return {"status": "member", "user": user}

    async def _getFile(self, fields):
        name = fields["file_id"]
        return {"file_id": name, "file_unique_id": name, "file_path": name}

    async def _setMyCommands(self, fields):
        for entry in fields["commands"]:
            if not re.fullmatch("[a-z0-9_]{1,32}", entry["command"]):
                raise Refusal("Bad Request: BOT_COMMAND_INVALID")
            if not 1 <= len(entry["description"]) <= 256:
                raise Refusal("Bad Request: command description is invalid")
        return True

    async def _sendMessage(self, fields):
        sent = Sent(next(self.ids), fields["chat_id"], fields)
        sent.text, sent.styles, sent.buttons = _content(fields, "text", 4096)
        return self._post(sent)

    async def _sendDocument(self, fields):
        upload = fields.get("document") or fields["photo"]
        sent = Sent(next(self.ids), fields["chat_id"], fields)
        sent.file = upload.filename, upload.file.read()
        if "caption" in fields:
            sent.text, sent.styles, sent.buttons = _content(fields, "caption", 1024)
        return self._post(sent)

    _sendPhoto = _sendDocument

    def _post(self, sent):
        self.sent[sent.chat].append(sent)
        self.on_message(sent)
        return self.as_json(sent)

    def _find(self, fields, action):
        for sent in reversed(self.sent[fields["chat_id"]]):
            if sent.id == fields["message_id"] and not sent.deleted:
                return sent
        raise Refusal(f"Bad Request: message to {action} not found")

    async def _editMessageText(self, fields):
        sent, content = self._find(fields, "edit"), _content(fields, "text", 4096)
        if content == (sent.text, sent.styles, sent.buttons):
            raise Refusal("Bad Request: message is not modified")
        sent.text, sent.styles, sent.buttons = content
        sent.edits += 1
        self.on_message(sent)
        return self.as_json(sent)

    async def _deleteMessage(self, fields):
        self._find(fields, "delete").deleted = True
        return True

    async def _answerCallbackQuery(self, fields):
        if len(fields.get("text", "")) > 200:
            raise Refusal("Bad Request: MESSAGE_TOO_LONG")
        self.answers[fields["callback_query_id"]] = fields
        return True

    async def _answerInlineQuery(self, fields):
        if len(fields["results"]) > 50 or any(len(r["id"]) > 64 for r in fields["results"]):
            raise Refusal("Bad Request: RESULT_ID_INVALID")
        self.answers[fields["inline_query_id"]] = fields
        return True


def _content(fields, name, longest):
    raw = fields.get(name, "")
    text, styles = parse_html(raw) if fields.get("parse_mode") == "HTML" else (raw, [])
    if not text.strip():
        raise Refusal("Bad Request: message text is empty")
    if len(text.encode("utf-16-le")) > 2 * longest or len(raw.encode()) > 32_768:
        raise Refusal("Bad Request: message is too long")
    rows = fields.get("reply_markup", {}).get("inline_keyboard", [])
    buttons = [button for row in rows for button in row]
    if len(buttons) > 100 or any(len(row) > 8 for row in rows):
        raise Refusal("Bad Request: reply markup is too long")
    if any(not 1 <= len(b.get("callback_data", "url").encode()) <= 64 for b in buttons):
        raise Refusal("Bad Request: BUTTON_DATA_INVALID")
    labelled = {}
    for button in buttons:
        label = button["text"]
        while label in labelled:
            label += "'"
        labelled[label] = button.get("callback_data") or button["url"]
    return text, styles, labelled
