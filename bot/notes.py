"""Sentences for users, and the error that carries one."""

from collections.abc import Callable


class Note:
    """A sentence kept apart from its values until the reader's language is known.

    The template must be a literal, so that it can be extracted for translation.
    """

    __slots__ = ("template", "values")

    def __init__(self, template: str, /, **values: str | int | float) -> None:
        self.template = template
        self.values = values

    def render(self, translate: Callable[[str], str] = str) -> str:
        return translate(self.template).format_map(self.values)

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"Note({self.render()!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Note) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


class StarlingError(Exception):
    """A failure whose cause can be told to the user. Takes the same arguments as `Note`."""

    def __init__(self, template: str, /, **values: str | int | float) -> None:
        self.note = Note(template, **values)
        super().__init__(str(self.note))
