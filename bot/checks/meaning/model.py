"""Fetches and loads the meaning model in the background, and embeds texts off the event loop."""

import asyncio
import hashlib
import logging
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from bot.checks.meaning import encoder
from bot.checks.meaning.comparison import Comparison
from bot.checks.meaning.embeddings import Embedding
from bot.checks.meaning.encoder import Description
from bot.models import converters
from bot.models.process import ModelProcess, ProcessDiedError
from bot.models.progress import DownloadProgress
from bot.notes import Note
from bot.records import Pair, Request
from bot.settings import Settings
from bot.text.languages import base
from bot.text.sentences import has_words
from bot.text.spans import without_protected

CONVERTER = "bot.checks.meaning.conversion"
RETRY_SECONDS = 300
# More than the encoder reads, so that a long text costs no more to send and tokenise.
MAX_CHARACTERS = 1_500

log = logging.getLogger(__name__)


class MeaningModel:
    """The sentence encoder that `STARLING_MEANING_MODEL` names.

    If `wait_for_downloads`, a message waits until the model is loaded or has failed to load.
    Otherwise it goes without the meaning check until the model is there.
    """

    UNAVAILABLE = Note(
        "The meaning model could not be loaded, so translations are not checked for meaning. "
        "Check the internet connection, free disk space and {setting}.",
        setting="STARLING_MEANING_MODEL",
    )

    def __init__(
        self,
        settings: Settings,
        progress: DownloadProgress,
        notify: Callable[[Note], None],
        wait_for_downloads: bool,
    ) -> None:
        self.name = settings.meaning_model  # None if the check is off
        self._models_dir = settings.models_dir
        self._progress = progress
        self._notify = notify
        self._wait_for_downloads = wait_for_downloads
        self._process = ModelProcess()
        self._loading: asyncio.Task[None] | None = None
        self._description: Description | None = None
        self._failed_at: float | None = None

    def start_loading(self) -> None:
        """Starts to fetch and load the model, unless that is done, under way or just failed."""
        if not self.name or self._description:
            return
        if not self._loading or (self._loading.done() and self._may_retry()):
            self._loading = asyncio.create_task(self._load(self.name))

    async def is_available(self) -> bool:
        """Whether the model is loaded. It starts the loading, and may wait for it."""
        self.start_loading()
        if self._loading and not self._loading.done() and self._wait_for_downloads:
            await asyncio.shield(self._loading)
        return self._description is not None

    async def embed(self, pair: Pair, texts: Sequence[str]) -> list[Embedding] | None:
        """Returns the texts' embeddings, or None if the model is missing or lacks a language."""
        if not await self.is_available() or not self._knows(pair):
            return None
        try:
            return await self._process.run(encoder.embed, self._folder, texts)
        except ProcessDiedError:
            self._fail()
            return None

    async def aclose(self) -> None:
        if self._loading:
            self._loading.cancel()
            await asyncio.wait([self._loading])
        await self._process.close()

    @cached_property
    def _folder(self) -> Path:
        digest = hashlib.sha256(str(self.name).encode()).hexdigest()[:8]
        return self._models_dir / "meaning" / f"{Path(str(self.name)).name}-{digest}"

    def _knows(self, pair: Pair) -> bool:
        listed = self._description.languages if self._description else None
        return not listed or listed.issuperset(map(base, pair))

    def _may_retry(self) -> bool:
        # A terminal would wait through each new attempt.
        if self._wait_for_downloads or self._failed_at is None:
            return False
        return time.monotonic() > self._failed_at + RETRY_SECONDS

    async def _load(self, name: str) -> None:
        try:
            if not self._folder.is_dir():
                with self._progress.track("the meaning model") as report:
                    await converters.run(CONVERTER, self._folder, report, name)
            self._description = await self._process.run(encoder.load, self._folder)
        except Exception as error:  # the hub, the disk and CTranslate2 share no error class
            log.debug("The meaning model failed with %s", type(error).__name__)
            self._fail()

    def _fail(self) -> None:
        """Goes on without the model, and tells the operator the first time."""
        if self._failed_at is None:
            self._notify(self.UNAVAILABLE)
        self._description, self._failed_at = None, time.monotonic()


class MessageEmbeddings:
    """Embeds one message and its rows, each text once."""

    def __init__(self, model: MeaningModel, request: Request) -> None:
        self._model = model
        self._request = request
        self._embeddings: dict[str, Embedding] = {}

    async def compare(self, rows: Sequence[str], part: str | None = None) -> Comparison | None:
        """Returns the rows beside the message or a part of it, or None if the model can't judge."""
        original = part or self._request.text
        await self._embed([original, *rows])
        if original not in self._embeddings:
            return None
        return Comparison(self._embeddings[original], self._embeddings)

    async def embed(self, texts: Sequence[str]) -> list[Embedding] | None:
        """Returns the embeddings of texts in the message's languages, or None if one has none."""
        await self._embed(texts)
        if not all(text in self._embeddings for text in texts):
            return None
        return [self._embeddings[text] for text in texts]

    async def _embed(self, texts: Sequence[str]) -> None:
        if not self._model.name:
            return
        new = [text for text in texts if text not in self._embeddings]
        readable = {text: words for text in new if has_words(words := self._readable(text))}
        if readable:
            found = await self._model.embed(self._request.pair, list(readable.values()))
            self._embeddings.update(zip(readable, found or (), strict=False))

    def _readable(self, text: str) -> str:
        """Returns the part of a text that the encoder should see."""
        # A link or an emoji that both texts have would make them look alike.
        words = without_protected(text, self._request.verbatim)[:MAX_CHARACTERS]
        return words.lower() if words.isupper() else words  # it misreads text in capitals
