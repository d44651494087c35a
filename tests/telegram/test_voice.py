import os
import shutil
import subprocess
import sys

import pytest
import pytest_asyncio

from tests.fakes import whisper
from tests.fakes.world import ENGINES, running

pytestmark = [
    pytest.mark.asyncio(loop_scope="module"),
    pytest.mark.skipif(
        not shutil.which("espeak-ng") and not os.environ.get("CI"), reason="needs espeak-ng"
    ),
]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def world(tmp_path_factory):
    model = tmp_path_factory.mktemp("whisper")
    # A process of its own, since the tests' process may not reach the model hub.
    subprocess.run([sys.executable, "-P", whisper.__file__, model], check=True)
    settings = {"STARLING_VOICE_MODEL": str(model), "STARLING_VOICE_SECONDS": "8"}
    async with running(tmp_path_factory.mktemp("world"), **settings) as world:
        yield world


async def speak(person, audio, duration=3):
    return await person.translate(None, voice=person.attach(audio, duration=duration))


async def test_speech_is_transcribed_shown_and_ranked_like_text(world):
    person, german = world.person(), "Guten Morgen, wie geht es dir heute?"
    for name in ENGINES:
        world.engines[name].translate = lambda *_: german

    sent = await speak(person, whisper.voice_note("Good morning, how are you today?"))

    transcript = sent.text.split("\n")[0]
    assert transcript.startswith("🎙")
    assert "how are you today" in transcript.lower()
    await person.tap(sent, "Use 1")
    corpus = await person.corpus()
    assert transcript[2:] in corpus
    assert german in corpus
    assert not list((world.bot.folder / "data/scratch").glob("*/upload"))


async def test_a_note_that_is_too_long_is_refused_whatever_it_claims(world):
    person = world.person()
    downloads = len(world.telegram.called("getFile"))
    assert "8 seconds" in (await speak(person, b"", duration=9)).text
    assert len(world.telegram.called("getFile")) == downloads

    assert "8 seconds" in (await speak(person, whisper.voice_note("And on and on. " * 12))).text


async def test_silence_and_noise_get_an_explanation(world):
    assert "no words" in (await speak(world.person(), whisper.voice_note("."))).text
    assert "can't be played" in (await speak(world.person(), b"no audio")).text


async def test_without_the_extra_the_bot_says_how_to_get_it(launch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['faster_whisper'] = None")
    world = await launch(PYTHONPATH=str(tmp_path))

    assert "EXTRAS=voice" in (await speak(world.person(), b"")).text
