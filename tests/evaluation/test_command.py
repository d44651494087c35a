import asyncio
import json
import random

import pytest
import sacrebleu

from bot.memory.store import phrases
from bot.ranking.store import load_priors
from bot.records import Phrase
from tests.fakes.engines import FakeEngines
from tests.helpers import EN_DE

NOUNS = ["Hund", "Katze", "Rechnung", "Bahnhof", "Wetter", "Garten", "Fenster", "Schule", "Brief"]
REFERENCES = {
    f"This is sentence {number}.": " ".join(random.Random(number).sample(NOUNS, 7))
    for number in range(80)
}


def right(text, *_):
    return REFERENCES[text]


def poor(text, *_):
    return " ".join(REFERENCES[text].split()[:4])


@pytest.fixture
async def fake():
    async with FakeEngines() as server:
        yield server


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "pairs.tsv"
    lines = ["en\tde", *map("\t".join, REFERENCES.items())]
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.fixture
async def corpus(database, chat):
    for source, target in REFERENCES.items():
        await database.write(phrases.add, chat.id, Phrase(EN_DE, source, target, "use"))


@pytest.fixture
def evaluate(starling, fake):
    """Runs the command with a fake engine for each translating function."""

    async def run(*arguments, variables=None, **engines):
        for name, translate in engines.items():
            fake[name].translate = translate
        environment = fake.environment(*engines) | (variables or {})
        return await asyncio.to_thread(starling, "evaluate", *arguments, **environment)

    return run


def by_engine(result):
    return {each["engine"]: each for each in json.loads(result.stdout)["engines"]}


def sent_to(engine):
    return [text for request in engine.requests for text in request.texts]


async def test_the_scores_are_sacrebleus_and_only_apply_stores_priors(evaluate, file, database):
    found = by_engine(await evaluate(file, "--json", google=poor, deepl=right, azure=right))

    texts, references = list(map(poor, REFERENCES)), [list(REFERENCES.values())]
    assert found["google"]["chrf"] == round(sacrebleu.corpus_chrf(texts, references).score, 2)
    assert found["google"]["bleu"] == round(sacrebleu.corpus_bleu(texts, references).score, 2)
    assert found["google"]["characters"] == sum(map(len, REFERENCES))
    behind = [(engine, each["behind_best"]) for engine, each in found.items()]
    assert behind == [("deepl", False), ("azure", False), ("google", True)]
    assert not (await database.read(load_priors, EN_DE)).measured

    applied = await evaluate(file, "--apply", google=poor, deepl=right)

    priors = await database.read(load_priors, EN_DE)
    assert priors.of("deepl") == 1 and priors.is_weak("google")
    assert f"1.00 (stated)   {priors.of('google'):.2f} (measured)" in applied.stdout
    assert not (await database.read(load_priors, EN_DE.flipped)).measured


async def test_a_files_name_gives_the_languages_of_a_table_without_a_header(
    evaluate, fake, tmp_path
):
    path = tmp_path / "pairs.en-de.tsv"
    path.write_text("\n".join(map("\t".join, REFERENCES.items())), encoding="utf-8")

    await evaluate(path, variables={"STARLING_LANGUAGES": "fr,es"}, deepl=right)

    assert set(sent_to(fake["deepl"])) == set(REFERENCES)


async def test_engines_that_run_out_of_budget_are_compared_on_the_same_phrases(
    evaluate, fake, file
):
    budgets = {"STARLING_DEEPL_BUDGET": "1000", "STARLING_AZURE_BUDGET": "100"}
    result = await evaluate(file, "--json", variables=budgets, deepl=poor, google=poor, azure=right)

    found = by_engine(result)
    assert found["deepl"]["characters"] == sum(map(len, sent_to(fake["deepl"]))) <= 1000
    assert json.loads(result.stdout)["compared"] == len(fake["deepl"].requests)
    assert found["deepl"]["chrf"] == found["google"]["chrf"]
    assert (found["azure"]["chrf"], found["azure"]["measured_prior"]) == (None, None)
    assert "STARLING_AZURE_BUDGET" in str(found["azure"]["failures"])


async def test_a_rate_limit_is_waited_for(evaluate, fake, file):
    fake["deepl"].status = 429
    fake["deepl"].headers = {"Retry-After": "1"}
    running = asyncio.create_task(evaluate(file, "--json", deepl=right))
    while not fake["deepl"].requests and not running.done():
        await asyncio.sleep(0.02)
    fake["deepl"].status = 200

    assert by_engine(await running)["deepl"]["failures"] == {}


@pytest.mark.usefixtures("corpus")
async def test_a_chats_text_reaches_only_its_engines_and_no_reference_is_sent(
    evaluate, fake, service, chat
):
    await service.chats.change(chat, local_only=True, disabled=("llm_b",), share_phrases=True)
    own = {"STARLING_LLM_OWN": "true", "STARLING_LLM_B_OWN": "true"}
    arguments = ("--chat", "test", "--engines", "deepl,llm,llm_b")

    result = await evaluate(*arguments, variables=own, deepl=right, llm=right, llm_b=right)

    assert not fake["deepl"].requests and not fake["llm_b"].requests
    prompts = str([request.body for request in fake["llm"].requests])
    assert not any(noun in prompts for noun in NOUNS)
    assert "does not allow them: deepl, llm_b" in result.stdout
    assert "Picks favour the engine that wrote them, and the sample has 80" in result.stdout


@pytest.mark.usefixtures("corpus")
async def test_a_file_and_a_corpus_with_the_same_phrases_give_the_same_sample(evaluate, fake, file):
    await evaluate(file, "--sample", 30, deepl=right)
    await evaluate("--chat", "test", "--sample", 30, google=right)

    assert sent_to(fake["deepl"]) == sent_to(fake["google"]) != list(REFERENCES)[:30]
    assert len(set(sent_to(fake["deepl"]))) == 30


@pytest.mark.parametrize(
    ("arguments", "message"), [(("--sample", 29), "needs 30"), (("--chat", "typo"), "no chat")]
)
async def test_a_refusal_costs_nothing(evaluate, fake, file, arguments, message):
    result = await evaluate(file, *arguments, deepl=right)

    assert result.returncode == 1 and message in result.stderr
    assert not fake["deepl"].requests


async def test_it_fails_if_no_engine_answers(evaluate, file):
    result = await evaluate(file, "--apply", variables={"STARLING_DEEPL_KEY": "x"}, deepl=right)

    assert result.returncode == 1 and "80 failed: deepl refused the key" in result.stdout
