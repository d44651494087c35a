"""Users of the fake Telegram, and the real `starling run` that they talk to."""

import asyncio
import os
import signal
import sys
import time


def isolated(folder):
    """For a `starling` process: none of the developer's settings, and nothing beyond loopback."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("STARLING_")}
    return inherited | {
        "STARLING_DATA_DIR": str(folder / "data"),
        "STARLING_ENGINES": "memory",
        "STARLING_ARGOS_URL": "http://127.0.0.1:9/index.json",
        "STARLING_TELEGRAM_URL": "http://127.0.0.1:9",
        "STARLING_MONITOR_PORT": "0",
    }


class Person:
    """Someone in a chat: their private one, unless a group is given."""

    def __init__(self, telegram, user, group=None, language="en", name="Member"):
        self.telegram = telegram
        self.user = {"id": user, "is_bot": False, "first_name": name, "language_code": language}
        self.chat = {"id": user, "type": "private"}
        if group:
            self.chat = {"id": group, "type": "supergroup", "title": "Family"}

    @property
    def received(self):
        return [sent for sent in self.telegram.sent[self.chat["id"]] if not sent.deleted]

    def compose(self, text=None, **fields):
        message = {"message_id": next(self.telegram.ids), "date": int(time.time())}
        message |= {"chat": self.chat, "from": self.user} | fields
        if text is not None:
            message["text"] = text
        self.telegram.remember(message)
        return message

    def write(self, text=None, **fields):
        return self.telegram.push(message=self.compose(text, **fields))["message"]

    async def ask(self, text=None, **fields):
        """Writes, and returns the bot's next message."""
        sent = self.telegram.sent[self.chat["id"]]
        before = len(sent)
        self.write(text, **fields)
        return (await self.telegram.until(lambda: sent[before:]))[0]

    async def translate(self, text, **fields):
        """The reply, once the last engine is in it."""
        sent = await self.ask(text, **fields)
        await self.telegram.until(lambda: "⏳" not in sent.text)
        return sent

    async def corpus(self):
        sent = await self.ask("/export csv")
        return sent.file[1].decode("utf-8-sig") if sent.file else ""

    async def settle(self):
        """Returns once the bot has dealt with all that this chat has sent so far."""
        marker = self.write("/cancel")["message_id"]
        sent = self.telegram.sent[self.chat["id"]]
        [answer] = await self.telegram.until(
            lambda: [s for s in sent if s.id > marker and s.text == "Nothing to cancel."]
        )
        sent.remove(answer)

    def rewrite(self, message, text):
        self.telegram.push(edited_message=message | {"text": text, "edit_date": int(time.time())})

    def press(self, sent, data):
        query = {"id": str(next(self.telegram.ids)), "from": self.user, "chat_instance": "1"}
        message = self.telegram.as_json(sent) | {"chat": self.chat}
        self.telegram.push(callback_query=query | {"data": data, "message": message})
        return query["id"]

    async def tap(self, sent, label=None, data=None):
        """Taps, waits until the bot is done with it, and returns the text that popped up."""
        query = self.press(sent, data or sent.buttons[label])
        # A chat's taps are handled in order, so this one's answer comes after all of that work.
        marker = self.press(sent, "-")
        await self.telegram.until(lambda: marker in self.telegram.answers)
        return self.telegram.answers[query].get("text")

    async def upload(self, name, content, **fields):
        return await self.ask(document=self.attach(content, file_name=name), **fields)

    def attach(self, content, **fields):
        file_id = f"file{next(self.telegram.ids)}"
        self.telegram.files[file_id] = content
        return {"file_id": file_id, "file_unique_id": file_id, "file_size": len(content)} | fields

    def type_inline(self, text):
        query = {"id": str(next(self.telegram.ids)), "from": self.user, "query": text, "offset": ""}
        self.telegram.push(inline_query=query)
        return query["id"]


class Process:
    def __init__(self, environment, folder, command=(sys.executable, "-m", "bot", "run")):
        self.environment = environment
        self.folder = folder
        self.command = command
        self.process = None

    @property
    def log(self):
        return (self.folder / "log").read_text(encoding="utf-8")

    async def start(self, wait_for="is running"):
        with (self.folder / "log").open("w") as log:
            self.process = await asyncio.create_subprocess_exec(
                *self.command, env=self.environment, cwd=self.folder, stdout=log, stderr=log
            )
        await self.logged(wait_for)

    async def logged(self, text, timeout=60):
        async with asyncio.timeout(timeout):
            while text not in self.log:
                assert self.process.returncode is None or text in self.log, self.log
                await asyncio.sleep(0.02)

    async def stop(self, how=signal.SIGTERM):
        if self.process.returncode is None:
            self.process.send_signal(how)
        return await self.process.wait()
