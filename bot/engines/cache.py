"""Keeps the engines' recent answers in memory."""

from typing import NamedTuple

from cachetools import TTLCache

from bot.engines.answers import Answer, Job
from bot.records import Request

MAX_BYTES = 16_000_000
MAX_AGE_SECONDS = 86_400

# A rough estimate of an entry's size.
BYTES_PER_ENTRY = 1_000
BYTES_PER_CHARACTER = 2


class CacheKey(NamedTuple):
    """Everything that an engine's answer depends on."""

    engine: str
    request: Request
    examples: tuple[tuple[str, str], ...]
    chat: int | None  # None if any chat may be given the answer


class _CacheEntry(NamedTuple):
    answer: Answer
    chat: int  # the one that asked first
    size: int


def cache_key(engine: str, job: Job) -> CacheKey:
    """Returns a key that other chats share, unless the job has glossary terms or examples."""
    examples = tuple((phrase.source, phrase.target) for phrase in job.examples)
    is_personal = examples or job.request.terms
    return CacheKey(engine, job.request, examples, job.chat if is_personal else None)


class AnswerCache:
    """A cache of bounded size, whose entries expire after a day."""

    def __init__(self) -> None:
        self._entries: TTLCache[CacheKey, _CacheEntry] = TTLCache(
            MAX_BYTES, MAX_AGE_SECONDS, getsizeof=lambda entry: entry.size
        )

    def get(self, key: CacheKey) -> Answer | None:
        entry = self._entries.get(key)
        return entry.answer if entry else None

    def add(self, key: CacheKey, answer: Answer, chat: int) -> None:
        """Stores the answer that the chat asked for, unless it would fill the whole cache."""
        characters = len(key.request.text) + sum(map(len, answer.texts))
        characters += sum(len(source) + len(target) for source, target in key.examples)
        size = BYTES_PER_ENTRY + BYTES_PER_CHARACTER * characters
        if size < MAX_BYTES:
            self._entries[key] = _CacheEntry(answer, chat, size)

    def forget(self, chat: int) -> None:
        """Deletes the answers that the chat was the first to ask for."""
        for key, entry in list(self._entries.items()):
            if entry.chat == chat:
                self._entries.pop(key, None)
        # Expired entries are not listed above, but their texts are still in memory.
        self._entries.expire()
