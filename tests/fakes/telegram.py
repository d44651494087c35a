"""A Bot API server on loopback that holds a bot to Telegram's limits."""

import asyncio
import itertools
import json
import re
import time
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from aiohttp import web

from tests.fakes.telegram_limits import (
    MAX_CAPTION_LENGTH,
    MAX_TEXT_LENGTH,
    FloodControl,
    Refusal,
    parse_content,
)

TOKEN = "123456:SECRET-token_of-the-bot"
BOT = {"id": 123456, "is_bot": True, "first_name": "Starling", "username": "starling_bot"}
JSON_FIELDS = {"reply_markup", "reply_parameters", "results", "commands", "scope", "button"}
NUMBER_FIELDS = {"chat_id", "message_id", "message_thread_id", "offset", "timeout", "user_id"}
MAX_DOWNLOAD_BYTES = 20 * 1024 * 1024


class File(NamedTuple):
    name: str
    content: bytes


@dataclass
class Sent:
    """One of the bot's messages, as it stands now."""

    id: int
    chat: int
    fields: dict
    text: str = ""
    styles: list = field(default_factory=list)
    buttons: dict = field(default_factory=dict)  # label: data
    file: File | None = None
    edits: int = 0
    deleted: bool = False
    time: float = field(default_factory=time.perf_counter)

    @property
    def quoted(self):
        """The id of the message that this one replies to."""
        return self.fields.get("reply_parameters", {}).get("message_id")

    @property
    def first_row(self):
        """The text of a ranked list's first row."""
        _heading, _credit, text, *_ = self.text.split("\n")
        return text

    def use_label(self, text):
        """Returns the label of the button that picks the row with this text."""
        lines = self.text.split("\n")
        place, _, _ = lines[lines.index(text) - 1].partition(".")
        return f"Use {place}"

    def styled(self, tag):
        """Returns the texts inside that HTML tag."""
        return [style.text for style in self.styles if style.tag == tag]


class FakeTelegram:
    """Serves the Bot API on loopback, and records what the bot does with it."""

    def __init__(self, flood_limits=False):
        self.token = TOKEN
        self.account = BOT
        self.flood_control = FloodControl() if flood_limits else None
        self.sent = defaultdict(list)  # by chat
        self.calls = []  # (method, fields)
        self.answers = {}  # to taps and inline queries, by their id
        self.invalid_requests = []  # (method, error) of those that no bot should make
        self.admins = set()  # (group, user)
        self.anonymous = set()  # the admins who are anonymous
        self.hides_members = set()  # the groups that refuse getChatMember, as the bot is no admin
        self.files = {}
        self.serves_files = True  # a self-hosted server doesn't
        self.local_folder = None  # where a self-hosted server with --local keeps files
        self.reads_groups = True  # privacy mode is off
        self.refuse = lambda method, fields: None  # may raise Refusal
        self.proxy = None  # an async function of (method, fields) that may return its own response
        self.on_message = lambda sent: None  # called when a message is sent or edited
        self.updates = deque()  # those that the bot has not confirmed
        self.ids = itertools.count(1)
        self._update_ids = itertools.count(1000)
        self._messages = {}
        self._request_handled = asyncio.Event()
        self._update_arrived = asyncio.Event()

    async def __aenter__(self):
        app = web.Application(client_max_size=50_000_000)
        app.router.add_post("/bot{token}/{method}", self._handle_request)
        app.router.add_get("/file/bot{token}/{name}", self._download)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def environment(self):
        """Returns the settings that point a bot at this server."""
        return {"STARLING_TOKEN": self.token, "STARLING_TELEGRAM_URL": self.url}

    def update(self, **event):
        """Returns a new update, without delivering it."""
        return {"update_id": next(self._update_ids), **event}

    def push(self, **event):
        """Delivers a new update to the bot, and returns it."""
        update = self.update(**event)
        self.deliver(update)
        return update

    def deliver(self, update):
        self.updates.append(update)
        self._update_arrived.set()

    def called(self, method):
        """Returns the fields of each successful call to that method."""
        return [fields for name, fields in self.calls if name == method]

    async def until(self, condition, timeout=30):
        """Waits for the bot to make `condition()` true, and returns its value."""
        async with asyncio.timeout(timeout):
            while not (value := condition()):
                await self._request_handled.wait()
        return value

    def number_from(self, first):
        """Has new messages and updates get their ids from `first` upwards."""
        self.ids = itertools.count(first)
        self._update_ids = itertools.count(first)

    def clear_history(self):
        """Drops the records, so that a long benchmark doesn't measure this server's memory."""
        for record in (self.sent, self.calls, self._messages):
            record.clear()

    def remember(self, message):
        """Keeps a user's message, so that the bot's replies to it can quote it."""
        self._messages[message["chat"]["id"], message["message_id"]] = message

    def as_json(self, sent):
        """Returns one of the bot's messages as the Bot API describes it."""
        kind = "private" if sent.chat > 0 else "supergroup"
        message = {"message_id": sent.id, "date": int(time.time()), "text": sent.text}
        message["from"] = self.account
        message["chat"] = {"id": sent.chat, "type": kind}
        if topic := sent.fields.get("message_thread_id"):
            message |= {"message_thread_id": topic, "is_topic_message": True}
        if quoted := self._messages.get((sent.chat, sent.quoted)):
            message["reply_to_message"] = quoted
        return message

    async def _download(self, request):
        if self.proxy and (response := await self.proxy("download", {})) is not None:
            return response
        if not self.serves_files or request.match_info["token"] != self.token:
            return web.json_response(Refusal("Not Found", 404).body, status=404)
        return web.Response(body=self.files[request.match_info["name"]])

    async def _handle_request(self, request):
        method = request.match_info["method"]
        fields = dict(await request.post())
        for name in fields.keys() & (JSON_FIELDS | NUMBER_FIELDS):
            fields[name] = json.loads(fields[name])
        try:
            if self.proxy and (response := await self.proxy(method, fields)) is not None:
                return response
            if request.match_info["token"] != self.token:
                raise Refusal("Unauthorized", 401)
            self.refuse(method, fields)
            if self.flood_control and method.startswith(("send", "edit")):
                self.flood_control.count(fields["chat_id"])
            result = await self._run_method(method, fields)
            self.calls.append((method, fields))
            return web.json_response({"ok": True, "result": result})
        except Refusal as refusal:
            return web.json_response(refusal.body, status=refusal.status)
        finally:
            self._request_handled.set()
            self._request_handled = asyncio.Event()

    async def _run_method(self, method, fields):
        """Runs this class's method of that name. Any other of the Bot API's just succeeds."""
        try:
            return await getattr(self, f"_{method}", self._accept)(fields)
        except Refusal as refusal:
            # A bot can't know that a message is gone, or that an edit changes nothing, and so on.
            if not re.search(
                "not modified|not found|too big|ADMIN_REQUIRED", refusal.body["description"]
            ):
                self.invalid_requests.append((method, refusal.body))
            raise

    async def _accept(self, fields):
        return True

    async def _getMe(self, fields):
        return self.account | {"can_read_all_group_messages": self.reads_groups}

    async def _getUpdates(self, fields):
        while self.updates and self.updates[0]["update_id"] < fields.get("offset", 0):
            self.updates.popleft()
        if not self.updates:
            self._update_arrived.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(fields.get("timeout", 0)):
                    await self._update_arrived.wait()
        return list(itertools.islice(self.updates, 100))

    async def _getChatMember(self, fields):
        if fields["chat_id"] in self.hides_members:
            raise Refusal("Bad Request: CHAT_ADMIN_REQUIRED")
        return self._membership(fields["chat_id"], fields["user_id"])

    async def _getChatAdministrators(self, fields):
        return [self._membership(*admin) for admin in self.admins if admin[0] == fields["chat_id"]]

    def _membership(self, group, user_id):
        user = {"id": user_id, "is_bot": False, "first_name": "Member"}
        anonymous = user_id in self.anonymous
        if (group, user_id) in self.admins:
            return {"status": "creator", "user": user, "is_anonymous": anonymous}
        return {"status": "member", "user": user}

    async def _getFile(self, fields):
        name = fields["file_id"]
        path = name
        if self.local_folder:
            path = self.local_folder / name
            path.write_bytes(self.files[name])
        elif len(self.files.get(name, b"")) > MAX_DOWNLOAD_BYTES:
            raise Refusal("Bad Request: file is too big")
        return {"file_id": name, "file_unique_id": name, "file_path": str(path)}

    async def _setMyCommands(self, fields):
        for entry in fields["commands"]:
            if not re.fullmatch("[a-z0-9_]{1,32}", entry["command"]):
                raise Refusal("Bad Request: BOT_COMMAND_INVALID")
            if not 1 <= len(entry["description"]) <= 256:
                raise Refusal("Bad Request: command description is invalid")
        return True

    async def _sendMessage(self, fields):
        sent = Sent(next(self.ids), fields["chat_id"], fields)
        sent.text, sent.styles, sent.buttons = parse_content(fields, "text", MAX_TEXT_LENGTH)
        return self._add_to_chat(sent)

    async def _sendDocument(self, fields):
        upload = fields.get("document") or fields["photo"]
        sent = Sent(next(self.ids), fields["chat_id"], fields)
        sent.file = File(upload.filename, upload.file.read())
        if "caption" in fields:
            sent.text, sent.styles, sent.buttons = parse_content(
                fields, "caption", MAX_CAPTION_LENGTH
            )
        return self._add_to_chat(sent)

    _sendPhoto = _sendDocument

    def _add_to_chat(self, sent):
        self.sent[sent.chat].append(sent)
        self.on_message(sent)
        return self.as_json(sent)

    def _find(self, fields, action):
        for sent in reversed(self.sent[fields["chat_id"]]):
            if sent.id == fields["message_id"] and not sent.deleted:
                return sent
        raise Refusal(f"Bad Request: message to {action} not found")

    async def _editMessageText(self, fields):
        sent = self._find(fields, "edit")
        content = parse_content(fields, "text", MAX_TEXT_LENGTH)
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
