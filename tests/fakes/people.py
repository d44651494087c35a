"""Users of the fake Telegram, and the `starling run` process that they talk to."""

import asyncio
import os
import signal
import sys
import time


def isolated(folder):
    """Returns an environment without the developer's settings that reaches only loopback."""
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith("STARLING_")
    }
    return inherited | {
        "STARLING_DATA_DIR": str(folder / "data"),
        "STARLING_ENGINES": "memory",
        "STARLING_ARGOS_URL": "http://127.0.0.1:9/index.json",
        "STARLING_TELEGRAM_URL": "http://127.0.0.1:9",
        "STARLING_MEANING_MODEL": "off",
        "STARLING_FIREFOX_URL": "http://127.0.0.1:9/models.json",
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
        """The bot's messages in this chat, without those that were deleted."""
        return [sent for sent in self.telegram.sent[self.chat["id"]] if not sent.deleted]

    def compose(self, text=None, **fields):
        """Returns a new message from this person, without sending it."""
        message = {"message_id": next(self.telegram.ids), "date": int(time.time())}
        message |= {"chat": self.chat, "from": self.user} | fields
        if text is not None:
            message["text"] = text
        self.telegram.remember(message)
        return message

    def write(self, text=None, **fields):
        """Sends a message and returns it, without waiting for the bot."""
        return self.telegram.push(message=self.compose(text, **fields))["message"]

    async def ask(self, text=None, **fields):
        """Sends a message, and returns the bot's next one."""
        sent = self.telegram.sent[self.chat["id"]]
        before = len(sent)
        self.write(text, **fields)
        return (await self.telegram.until(lambda: sent[before:]))[0]

    async def translate(self, text, **fields):
        """Sends a message, and returns the reply once every engine has answered."""
        sent = await self.ask(text, **fields)
        await self.telegram.until(lambda: "⏳" not in sent.text)
        return sent

    async def corpus(self):
        """Returns the chat's corpus as CSV, or an empty string if it has no phrases."""
        sent = await self.ask("/export csv")
        return sent.file.content.decode("utf-8-sig") if sent.file else ""

    async def settle(self):
        """Returns once the bot has dealt with all that this chat has sent so far."""
        # A chat's messages are handled in order, so the answer to a harmless command comes last.
        command = self.write("/cancel")["message_id"]
        history = self.telegram.sent[self.chat["id"]]

        def answers():
            return [
                sent for sent in history if sent.id > command and sent.text == "Nothing to cancel."
            ]

        [answer] = await self.telegram.until(answers)
        history.remove(answer)

    def edit(self, message, text):
        self.telegram.push(edited_message=message | {"text": text, "edit_date": int(time.time())})

    def press(self, sent, data):
        """Taps a button with that data, and returns the tap's id without waiting for the bot."""
        query = {"id": str(next(self.telegram.ids)), "from": self.user, "chat_instance": "1"}
        message = self.telegram.as_json(sent) | {"chat": self.chat}
        self.telegram.push(callback_query=query | {"data": data, "message": message})
        return query["id"]

    async def tap(self, sent, label=None, data=None):
        """Taps, waits until the bot is done with it, and returns the text that popped up."""
        query = self.press(sent, data or sent.buttons[label])
        # A chat's taps are handled in order, so this one's answer comes after all of that work.
        invalid_tap = self.press(sent, "-")
        await self.telegram.until(lambda: invalid_tap in self.telegram.answers)
        return self.telegram.answers[query].get("text")

    async def upload(self, name, content, **fields):
        """Sends a file, and returns the bot's next message."""
        return await self.ask(document=self.attach(content, file_name=name), **fields)

    def attach(self, content, **fields):
        """Gives Telegram a file, and returns the fields by which a message refers to it."""
        file_id = f"file{next(self.telegram.ids)}"
        self.telegram.files[file_id] = content
        return {"file_id": file_id, "file_unique_id": file_id, "file_size": len(content)} | fields

    def type_inline(self, text):
        """Sends an inline query, and returns its id."""
        query = {"id": str(next(self.telegram.ids)), "from": self.user, "query": text, "offset": ""}
        self.telegram.push(inline_query=query)
        return query["id"]


class BotProcess:
    """`starling run` as a subprocess that logs to a file. It can be stopped and started again."""

    def __init__(self, environment, folder, command=(sys.executable, "-m", "bot", "run")):
        self.environment = environment
        self.folder = folder
        self.command = command
        self.process = None

    @property
    def log(self):
        return (self.folder / "log").read_text(encoding="utf-8")

    async def start(self, wait_for="is running"):
        """Starts the process, and waits until its log has that text."""
        with (self.folder / "log").open("w") as log:
            self.process = await asyncio.create_subprocess_exec(
                *self.command, env=self.environment, cwd=self.folder, stdout=log, stderr=log
            )
        await self.wait_for_log(wait_for)

    async def wait_for_log(self, text, timeout=60):
        async with asyncio.timeout(timeout):
            while text not in self.log:
                assert self.process.returncode is None or text in self.log, self.log
                await asyncio.sleep(0.02)

    async def stop(self, how=signal.SIGTERM):
        if self.process.returncode is None:
            self.process.send_signal(how)
        return await self.process.wait()
