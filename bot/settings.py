"""The operator's settings, from the environment or `.env`. `.env.example` explains each."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from dotenv import dotenv_values
from platformdirs import user_cache_path, user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    HttpUrl,
    NonNegativeInt,
    PositiveFloat,
    SecretStr,
    ValidationError,
    field_validator,
)

from bot.errors import StarlingError
from bot.text import languages

PREFIX = "STARLING_"

Model = TypeVar("Model", bound=BaseModel)

CommaSeparated = BeforeValidator(
    lambda value: value.replace(",", " ").split() if isinstance(value, str) else value
)
Url = Annotated[str, AfterValidator(lambda url: str(HttpUrl(url)).rstrip("/"))]
Folder = Annotated[Path, AfterValidator(Path.expanduser)]
Port = Annotated[int, Field(ge=0, le=65535)]


class Settings(BaseModel, frozen=True):
    token: SecretStr | None = None
    admins: Annotated[frozenset[int], CommaSeparated] = frozenset()
    access: Literal["private", "public"] = "private"
    languages: Annotated[tuple[str, ...], CommaSeparated] = ()
    data_dir: Folder = Field(default_factory=lambda: user_data_path("starling"))
    models_dir: Folder = Field(default_factory=lambda: user_cache_path("starling"))
    engines: Annotated[tuple[str, ...] | None, CommaSeparated] = None
    telegram_url: Url = "https://api.telegram.org"
    send_rate: PositiveFloat = 30
    fair_use: NonNegativeInt = 100_000
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)
    ] = "info"
    # Every STARLING_ variable, for the parts that have settings of their own.
    variables: Mapping[str, str] = Field(default_factory=dict, repr=False)

    @field_validator("languages")
    @classmethod
    def _known_languages(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        try:
            tags = tuple(dict.fromkeys(map(languages.parse, names)))
        except StarlingError as error:
            raise ValueError(str(error)) from None
        if len(tags) != 2:
            raise ValueError("give two different languages, such as en,de")
        return tags

    def section(self, model: type[Model], name: str) -> Model:
        """The settings named `STARLING_<name>_<field>`."""
        return _validate(model, self.variables, f"{PREFIX}{name.upper()}_")


def load(environment: Mapping[str, str] | None = None) -> Settings:
    """Reads `environment`; by default the process's own, over `.env` in the working folder."""
    if environment is None:
        try:
            # utf-8-sig, since Notepad starts a file with a byte order mark.
            file = dotenv_values(".env", encoding="utf-8-sig", interpolate=False)
        except UnicodeDecodeError:
            raise StarlingError("The file .env is not UTF-8. Save it as UTF-8.") from None
        except OSError as error:
            raise StarlingError(
                ".env can't be read: {cause}.", cause=error.strerror or ""
            ) from None
        environment = {name: value or "" for name, value in file.items()} | dict(os.environ)
    variables = {
        name: value.strip()
        for name, value in environment.items()
        if name.startswith(PREFIX) and value.strip()
    }
    return _validate(Settings, variables, PREFIX).model_copy(update={"variables": variables})


def _validate(model: type[Model], variables: Mapping[str, str], prefix: str) -> Model:
    names = {field: prefix + field.upper() for field in model.model_fields}
    try:
        return model(**{f: variables[name] for f, name in names.items() if name in variables})
    except ValidationError as error:
        first = error.errors()[0]
        # The value stays out of the message: it may be a key.
        raise StarlingError(
            "{setting} is not valid: {cause}",
            setting=names[str(first["loc"][0])],
            cause=first["msg"].removeprefix("Value error, "),
        ) from None
