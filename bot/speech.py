"""Transcribes voice notes on this machine, with Whisper (Radford et al., 2022)."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pydantic import BaseModel, PositiveInt

from bot.errors import StarlingError
from bot.settings import Settings, variable_name
from bot.text.languages import base

SAMPLE_RATE = 16_000
# How probable a language that is not one of the chat's must be, to be accepted.
UNEXPECTED_LANGUAGE_THRESHOLD = 0.9

_WHISPER_CODES = {"nb": "no", "fil": "tl"}  # where they differ from Starling's


class VoiceSettings(BaseModel):
    """The settings named `STARLING_VOICE_<FIELD>`."""

    model: str = "small"  # a faster-whisper model's name, or a folder
    seconds: PositiveInt = 120  # of the longest voice note that is accepted


class Transcriber:
    """Turns speech into text with faster-whisper, an optional extra that is loaded on first use."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings.section(VoiceSettings, "voice")
        self._folder = settings.models_dir / "whisper"
        # One voice note at a time, since the model uses every core.
        self._thread = ThreadPoolExecutor(1, "whisper")

    def check_length(self, seconds: float) -> None:
        """Raises a StarlingError if voice notes are off, or if one of this length is too long."""
        if not find_spec("faster_whisper"):
            raise StarlingError(
                "Voice notes are off. The operator can switch them on with: {command}",
                command="make run EXTRAS=voice",
            )
        if seconds > self._settings.seconds:
            raise StarlingError(
                "That voice note is too long: the limit is {limit} seconds.",
                limit=self._settings.seconds,
            )

    async def transcribe(self, path: Path, languages: Sequence[str]) -> str:
        """Returns the words in an audio file. `languages` are those that the chat uses."""
        loop = asyncio.get_running_loop()
        text = await loop.run_in_executor(self._thread, self._run_model, path, languages)
        if not text:
            raise StarlingError("I heard no words in that voice note.")
        return text

    def _run_model(self, path: Path, languages: Sequence[str]) -> str:
        from av import FFmpegError
        from faster_whisper import decode_audio

        try:
            audio = decode_audio(str(path), SAMPLE_RATE)
        except (FFmpegError, IndexError):
            raise StarlingError("That voice note can't be played.") from None
        # The length that Telegram reports is only what the sender's app claims.
        self.check_length(len(audio) // SAMPLE_RATE)
        parts, _ = self._model.transcribe(
            audio,
            language=self._detect_language(audio, languages),
            vad_filter=True,  # Whisper invents words for silence
            condition_on_previous_text=False,
        )
        return "".join(part.text for part in parts).strip()

    def _detect_language(self, audio: Any, languages: Sequence[str]) -> str:
        """Returns the likeliest of the chat's languages, unless Whisper is sure of another."""
        if not self._model.model.is_multilingual:
            return "en"
        likeliest, probability, ranking = self._model.detect_language(audio)
        if probability > UNEXPECTED_LANGUAGE_THRESHOLD:
            return str(likeliest)
        expected = {_WHISPER_CODES.get(language, language) for language in map(base, languages)}
        for code, _ in ranking:
            if code in expected:
                return str(code)
        return str(likeliest)

    @cached_property
    def _model(self) -> Any:
        from faster_whisper import WhisperModel

        try:
            return WhisperModel(
                self._settings.model, "cpu", compute_type="int8", download_root=str(self._folder)
            )
        except Exception as error:  # the hub, the disk and CTranslate2 share no error class
            raise StarlingError(
                "The speech model could not be loaded. The operator should check {setting}.",
                setting=variable_name("voice", "model"),
            ) from error
