"""Speech to text on this machine, with faster-whisper."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pydantic import BaseModel, PositiveInt

from bot.errors import StarlingError
from bot.settings import Settings
from bot.text.languages import base

SAMPLE_RATE = 16_000
# How sure Whisper must be of a language that is not one of the chat's.
THIRD_LANGUAGE = 0.9


class Voice(BaseModel):
    model: str = "small"
    seconds: PositiveInt = 120


class Transcriber:
    def __init__(self, settings: Settings) -> None:
        self._voice = settings.section(Voice, "voice")
        self._folder = settings.models_dir / "whisper"
        # One note at a time: the model uses every core.
        self._worker = ThreadPoolExecutor(1, "whisper")

    def admit(self, seconds: float) -> None:
        """Refuses what can't be transcribed, before it is downloaded."""
        if not find_spec("faster_whisper"):
            raise StarlingError(
                "Voice notes are off. The operator can switch them on with: {command}",
                command="make run EXTRAS=voice",
            )
        if seconds > self._voice.seconds:
            raise StarlingError(
                "That voice note is too long: the limit is {limit} seconds.",
                limit=self._voice.seconds,
            )

    async def transcribe(self, path: Path, languages: Sequence[str]) -> str:
        loop = asyncio.get_running_loop()
        if text := await loop.run_in_executor(self._worker, self._transcribe, path, languages):
            return text
        raise StarlingError("I heard no words in that voice note.")

    def _transcribe(self, path: Path, languages: Sequence[str]) -> str:
        from av import FFmpegError
        from faster_whisper import decode_audio

        try:
            audio = decode_audio(str(path), SAMPLE_RATE)
        except (FFmpegError, IndexError):
            raise StarlingError("That voice note can't be played.") from None
        # The length in the message is only what the sender's app claims.
        self.admit(len(audio) // SAMPLE_RATE)
        parts, _ = self._model.transcribe(
            audio,
            language=self._language(audio, languages),
            vad_filter=True,  # Whisper invents words for silence
            condition_on_previous_text=False,
        )
        return "".join(part.text for part in parts).strip()

    def _language(self, audio: Any, languages: Sequence[str]) -> str:
        if not self._model.model.is_multilingual:
            return "en"
        likeliest, certainty, ranked = self._model.detect_language(audio)
        expected = {{"nb": "no", "fil": "tl"}.get(base(tag), base(tag)) for tag in languages}
        within = (language for language, _ in ranked if language in expected)
        return str(likeliest if certainty > THIRD_LANGUAGE else next(within, likeliest))

    @cached_property
    def _model(self) -> Any:
        from faster_whisper import WhisperModel

        try:
            return WhisperModel(
                self._voice.model, "cpu", compute_type="int8", download_root=str(self._folder)
            )
        except Exception as error:  # the hub, the disk and CTranslate2 share no error class
            raise StarlingError(
                "The speech model could not be loaded. The operator should check {setting}.",
                setting="STARLING_VOICE_MODEL",
            ) from error
