"""Reads the operator's settings from the environment and `.env`. `.env.example` explains each."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, TypeVar, cast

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
    PrivateAttr,
    SecretStr,
    ValidationError,
    field_validator,
)
from pydantic_settings import BaseSettings, EnvSettingsSource, NoDecode

from bot.errors import StarlingError
from bot.text import languages

PREFIX = "STARLING_"
MAX_LANGUAGES = 5  # as many as a group can choose

SettingsModel = TypeVar("SettingsModel", bound=BaseModel)
Item = TypeVar("Item")


def _split_list(value: str) -> list[str]:
    return value.replace(",", " ").split()


def _normalise_url(url: str) -> str:
    return str(HttpUrl(url)).rstrip("/")


def _model_name_or_none(name: str) -> str | None:
    """Returns a hub name as it is, a folder as an absolute path, and None for `off`."""
    if name.lower() == "off":
        return None
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() else name


# Items with commas or spaces between them. Without `NoDecode`, they would be read as JSON.
CommaSeparated = Annotated[Item, NoDecode, BeforeValidator(_split_list)]
Url = Annotated[str, AfterValidator(_normalise_url)]
Folder = Annotated[Path, AfterValidator(Path.expanduser)]
Port = Annotated[int, Field(ge=0, le=65535)]
MeaningModelName = Annotated[str | None, BeforeValidator(_model_name_or_none)]
LogLevel = Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)]


class Settings(BaseModel, frozen=True):
    """The general settings. Each field comes from the variable `STARLING_<FIELD>`."""

    token: SecretStr | None = None
    admins: CommaSeparated[frozenset[int]] = frozenset()
    access: Literal["private", "public"] = "private"
    languages: CommaSeparated[tuple[str, ...]] = ()
    data_dir: Folder = Field(default_factory=lambda: user_data_path("starling"))
    models_dir: Folder = Field(default_factory=lambda: user_cache_path("starling"))
    engines: CommaSeparated[tuple[str, ...] | None] = None
    meaning_model: MeaningModelName = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    telegram_url: Url = "https://api.telegram.org"
    send_rate: PositiveFloat = 30
    fair_use: NonNegativeInt = 100_000
    log_level: LogLevel = "info"
    # Every STARLING_ variable that is set, for `section` to read.
    variables: Annotated[Mapping[str, str], NoDecode] = Field(default_factory=dict, repr=False)
    _section_variables: set[str] = PrivateAttr(default_factory=set)  # that `section` looked for

    @field_validator("languages")
    @classmethod
    def _parse_languages(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        try:
            tags = tuple(dict.fromkeys(map(languages.parse, names)))
        except StarlingError as error:
            raise ValueError(str(error)) from None
        if not 2 <= len(tags) <= MAX_LANGUAGES:
            raise ValueError(f"give 2 to {MAX_LANGUAGES} different languages, such as en,de")
        return tags

    def section(self, model: type[SettingsModel], name: str) -> SettingsModel:
        """Returns one engine's or feature's settings, from `STARLING_<NAME>_<FIELD>`."""
        self._section_variables.update(variable_name(name, field) for field in model.model_fields)
        return _parse(model, self.variables, prefix=variable_name(name, ""))

    def known_variables(self) -> set[str]:
        """Returns the names of the general variables, and of the sections that were read so far."""
        fields = Settings.model_fields.keys() - {"variables"}
        return {PREFIX + field.upper() for field in fields} | self._section_variables

    def unread_variables(self) -> set[str]:
        """Returns the names of the variables that are set, and that nothing has read so far."""
        return set(map(str.upper, self.variables)) - self.known_variables()


def variable_name(section: str, field: str) -> str:
    """Returns the name of a setting's environment variable, such as `STARLING_DEEPL_KEY`."""
    return f"{PREFIX}{section}_{field}".upper()


def load(environment: Mapping[str, str] | None = None) -> Settings:
    """Returns the settings in `environment`. A blank variable counts as unset.

    The default is the process's environment, and then `.env` in the working folder.
    """
    if environment is None:
        environment = {**_read_env_file(), **os.environ}
    variables = {
        name: value.strip()
        for name, value in environment.items()
        if name.startswith(PREFIX) and value.strip()
    }
    settings = _parse(Settings, variables, PREFIX)
    return settings.model_copy(update={"variables": variables})


def _read_env_file() -> dict[str, str]:
    # The reader in pydantic-settings always expands `${NAME}`, which would corrupt such a key.
    try:
        # Notepad starts a file with a byte order mark, which utf-8-sig skips.
        values = dotenv_values(".env", encoding="utf-8-sig", interpolate=False)
    except UnicodeDecodeError:
        raise StarlingError("The file .env is not UTF-8. Save it as UTF-8.") from None
    except OSError as error:
        raise StarlingError(".env can't be read: {cause}.", cause=error.strerror or "") from None
    return {name: value or "" for name, value in values.items()}


def _parse(model: type[SettingsModel], variables: Mapping[str, str], prefix: str) -> SettingsModel:
    """Fills the model from the variables, or raises a StarlingError that names an invalid one."""
    # The source is used directly, since a `BaseSettings` would always read `os.environ` too.
    source = EnvSettingsSource(cast(type[BaseSettings], model), env_prefix=prefix)
    source.env_vars = {name.lower(): value for name, value in variables.items()}
    try:
        return model.model_validate(source())
    except ValidationError as error:
        first_error = error.errors()[0]
        field = str(first_error["loc"][0])
        # The value stays out of the message, since it may be a key.
        raise StarlingError(
            "{setting} is not valid: {cause}",
            setting=prefix + field.upper(),
            cause=first_error["msg"].removeprefix("Value error, "),
        ) from None
