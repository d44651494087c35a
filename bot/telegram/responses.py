"""Tells the Bot API's responses from whatever a proxy or a broken connection gives instead."""

import json
from http import HTTPStatus
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter
from telegram.error import NetworkError

Id = Annotated[int, Field(strict=True, ge=0, lt=2**63)]  # SQLite can store no larger integer


class IdentifiedUpdate(BaseModel):
    """The part of an update without which it can be neither stored nor confirmed."""

    update_id: Id


class _Message(BaseModel):
    message_id: Id


class _Account(BaseModel):
    id: Id
    is_bot: bool
    first_name: str
    username: str


class _Member(BaseModel):
    status: str
    user: dict[str, Any]


class _File(BaseModel):
    file_path: str


class _Success(BaseModel):
    ok: Literal[True]
    result: Any


class _Refusal(BaseModel, strict=True):
    ok: Literal[False]
    description: str
    parameters: dict[str, int] = {}


# What Starling reads from each method's result.
_RESULTS: dict[str, TypeAdapter[Any]] = {
    "getChatAdministrators": TypeAdapter(list[_Member]),
    "getChatMember": TypeAdapter(_Member),
    "getFile": TypeAdapter(_File),
    "getMe": TypeAdapter(_Account),
    "getUpdates": TypeAdapter(list[IdentifiedUpdate]),
    "sendDocument": TypeAdapter(_Message),
    "sendMessage": TypeAdapter(_Message),
    "sendPhoto": TypeAdapter(_Message),
}


def validate(method: str, status: int, body: bytes) -> None:
    """Raises `NetworkError`, which is retried, unless this is the Bot API's answer to the method.

    python-telegram-bot trusts the status, and would take a proxy's 404 for a revoked token.
    """
    # Telegram has every method that Starling calls. Its 404 means a malformed token, which the
    # first call, getMe, reveals.
    if status == HTTPStatus.NOT_FOUND and method != "getMe":
        raise NetworkError("the server has no such method")
    try:
        response = json.loads(body)
        if status == HTTPStatus.OK:
            result = _Success.model_validate(response).result
            if expected := _RESULTS.get(method):
                expected.validate_python(result)
        elif status >= HTTPStatus.BAD_REQUEST:
            _Refusal.model_validate(response)
        else:
            raise NetworkError("the response has an unexpected status")
    except (ValueError, RecursionError):  # pydantic raises ValueError too
        raise NetworkError("the response is not from the Bot API") from None
