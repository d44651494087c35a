"""Lists the environment variables that the engines read, whether they are switched on or not."""

import re
from inspect import getmembers, getmodule, isclass
from pkgutil import resolve_name

from pydantic import BaseModel

from bot.engines.registry import ENGINES
from bot.engines.supervisor import EngineLimits
from bot.settings import PREFIX, Settings, variable_name


def engine_names(settings: Settings) -> list[str]:
    """Returns the names of all engines, with the language models that the operator has added."""
    listed = [name.lower() for name in settings.engines or ()]
    # A key alone doesn't count: STARLING_LLM_API_KEY is a mistake, and not the engine `llm_api`.
    fields = "MODEL" if listed else "MODEL|URL"
    pattern = re.compile(f"{PREFIX}(LLM_.+)_(?:{fields})")
    set_up = [match[1].lower() for match in map(pattern.fullmatch, settings.variables) if match]
    added = [name for name in listed + set_up if name.startswith("llm_")]
    return list(dict.fromkeys([*ENGINES, *added]))


def variables_of(engine: str) -> set[str]:
    """Returns the names of the engine's variables.

    Besides the limits, they are the fields of each pydantic model in the module of the engine's
    class or of a base class.
    """
    engine_class = resolve_name(f"bot.engines.{ENGINES.get(engine, ENGINES['llm'])}")
    fields = set(EngineLimits.model_fields)
    for module in map(getmodule, engine_class.__mro__):
        for _, model in getmembers(module, isclass):
            if issubclass(model, BaseModel) and model is not Settings:
                fields.update(model.model_fields)
    return {variable_name(engine, field) for field in fields}
