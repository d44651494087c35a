import asyncio

from tests.fakes.engines import FakeEngines


async def test_a_model_explains_the_differences_and_cannot_drive_the_terminal(starling):
    def answer(text, *_):
        return "Row 2 is \x1b[2Jcasual." if text.startswith("{") else "Hi zusammen"

    async with FakeEngines() as fake:
        fake["deepl"].translate = lambda *_: "Hallo zusammen"
        fake["llm"].translate = answer
        script = ["Hello everyone", "/why", "/differences", "/engines off llm", "/differences"]
        result = await asyncio.to_thread(
            starling, "chat", input="\n".join(script), **fake.environment("deepl", "llm")
        )

    assert "/differences asks a language model" in result.stdout
    assert "language model (llm). It may be wrong.\nRow 2 is [2Jcasual." in result.stdout
    assert "That needs a language model" in result.stdout
