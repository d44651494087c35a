"""The `llm` engines, which prompt a language model through OpenAI's chat API."""

import re
from collections.abc import Collection, Sequence
from typing import Any

import httpx
from pydantic import BaseModel

from bot.engines.answers import Job
from bot.engines.base import Resources
from bot.engines.faults import Cause, Fault
from bot.engines.hosted import llm_prompts
from bot.engines.hosted.base import Hosted
from bot.engines.hosted.llm_output import as_plain_text, without_added_quotes, without_reasoning
from bot.engines.hosted.llm_prompts import Prompt, language_name
from bot.records import Pair, Request

# The limit on output tokens allows for a model's reasoning as well as for its answer.
REASONING_TOKENS = 2_000
MAX_TOKENS_PER_CHARACTER = 2
EXPLANATION_TOKENS = 600
MAX_CHARACTERS_PER_TOKEN = 10  # a longer answer has ignored the limit on tokens
OLLAMA_PORT = 11434

# Parameters that some models need and others refuse.
_OPTIONAL_PARAMETERS = ("temperature", "max_tokens", "reasoning_effort")
# Servers have many names for a normal end, such as "stop" and "eos".
_FAILED_FINISH_REASONS = ("length", "content_filter")
_REFUSAL_STATUSES = (httpx.codes.BAD_REQUEST, httpx.codes.UNPROCESSABLE_ENTITY)

_QUOTA_ERROR = re.compile(r"insufficient_quota|credit balance is too low")
_KEY_ERROR = re.compile(r"API_KEY_INVALID|API key not valid|pass a valid API key")
_SETUP_ERROR = re.compile(r"model is required|invalid model|unsupported_(parameter|value)")


class _LlmSettings(BaseModel):
    model: str = ""


class Llm(Hosted):
    """Puts the formality, the glossary terms and the chat's similar phrases into the prompt."""

    default_url = "https://api.openai.com/v1"
    needs_key = False
    self_hostable = True
    max_size = 2_000  # with the prompt and the answer, within Ollama's default context
    deadline = 30
    min_charge = 100  # the instructions are billed too, however short the message

    def __init__(self, name: str, resources: Resources) -> None:
        super().__init__(name, resources)
        self._model = resources.settings.section(_LlmSettings, name).model
        self._refused_parameters: set[str] = set()
        url = httpx.URL(self.url)
        if url.host.endswith((".openai.com", ".openai.azure.com")):
            self.require_setting("key", self.key)
            self.require_setting("model", self._model)
            self._refused_parameters.update(_OPTIONAL_PARAMETERS)  # by one model or another
        # A server on loopback that takes a key may be a gateway to a hosted model.
        if self.key and not self.declared_own:
            self.third_party = True
        # Ollama serves one request at a time, and the others would run out of time in its queue.
        if not self.third_party or url.port == OLLAMA_PORT:
            self.concurrency = 1

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    def takes_examples(self, job: Job) -> bool:
        return self.declared_own or job.share_examples

    def codes(self, pair: Pair) -> tuple[str, str]:
        """Returns the languages' English names, which the prompt uses in place of codes."""
        return language_name(pair.source), language_name(pair.target)

    async def ask(self, texts: Sequence[str], source: str, target: str, job: Job) -> Sequence[str]:
        answer = await self._translate("\n".join(texts), source, target, job)
        if len(texts) == 1:
            return [answer]
        lines = [line for line in answer.splitlines() if line.strip()]
        if len(lines) == len(texts):
            return list(map(without_added_quotes, lines, texts))
        # The model joined or added lines, so they can't be matched with the segments.
        return [await self._translate(text, source, target, job) for text in texts]

    async def explain_differences(
        self, request: Request, translations: Sequence[str], language: str
    ) -> str:
        """Returns the model's account, in `language`, of how the translations differ."""
        prompt = llm_prompts.differences(request, translations, language)
        answer = await self._complete(prompt, EXPLANATION_TOKENS)
        if opinion := as_plain_text(without_reasoning(answer, source="")):
            return opinion
        raise Fault(Cause.MALFORMED)

    def diagnose(self, response: httpx.Response) -> Cause | None:
        if _QUOTA_ERROR.search(response.text):
            return Cause.QUOTA
        if response.status_code == httpx.codes.BAD_REQUEST:
            if _KEY_ERROR.search(response.text):
                return Cause.KEY
            if _SETUP_ERROR.search(response.text):
                return Cause.SETUP
        return None

    async def _translate(self, text: str, source: str, target: str, job: Job) -> str:
        prompt = llm_prompts.translation(text, source, target, job)
        answer = await self._complete(prompt, MAX_TOKENS_PER_CHARACTER * len(text))
        return without_added_quotes(without_reasoning(answer, text), text)

    async def _complete(self, prompt: Prompt, answer_tokens: int) -> str:
        """Returns the model's answer. It asks again without any parameter that is refused."""
        max_tokens = REASONING_TOKENS + answer_tokens
        refused = set(self._refused_parameters)
        while True:
            body = self._body(prompt, max_tokens, refused)
            response = await self.send("/chat/completions", json_body=body)
            parameter = self._parameter_to_drop(response, body)
            if parameter is None:
                break
            refused.add(parameter)
        choice = self.read(response)["choices"][0]
        # Only a success shows that the parameters were to blame, and not the text.
        self._refused_parameters |= refused
        message = choice["message"]
        if message.get("refusal") or choice.get("finish_reason") in _FAILED_FINISH_REASONS:
            raise Fault(Cause.DECLINED)
        content: str = message["content"]
        if len(content) > MAX_CHARACTERS_PER_TOKEN * max_tokens:
            raise Fault(Cause.MALFORMED)
        return content

    def _body(self, prompt: Prompt, max_tokens: int, refused: Collection[str]) -> dict[str, Any]:
        # Without `reasoning_effort`, Ollama's models think at length about every message.
        optional = {"temperature": 0, "max_tokens": max_tokens, "reasoning_effort": "none"}
        body: dict[str, Any] = {name: optional[name] for name in optional if name not in refused}
        if "max_tokens" in refused:
            body["max_completion_tokens"] = max_tokens
        if self._model:
            body["model"] = self._model
        body["messages"] = prompt
        return body

    def _parameter_to_drop(self, response: httpx.Response, body: Collection[str]) -> str | None:
        """Returns the optional parameter that may have made the server refuse the request."""
        if response.status_code not in _REFUSAL_STATUSES:
            return None
        if self.diagnose(response) in (Cause.KEY, Cause.QUOTA):
            return None
        for parameter in _OPTIONAL_PARAMETERS:
            if parameter in body and parameter in response.text:
                return parameter
        # Servers refuse this one in many wordings, such as "Reasoning is mandatory".
        return "reasoning_effort" if "reasoning_effort" in body else None
