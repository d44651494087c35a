"""The bot's own messages, as templates that are put into the user's language when shown."""

from gettext import NullTranslations

_ENGLISH = NullTranslations()


class Note:
    """A sentence for a user: an English template, and the values for its placeholders.

    The template must be a literal, so that `pybabel` can extract it for the catalogues.
    """

    __slots__ = ("template", "values")

    def __init__(self, template: str, /, **values: str | int | float) -> None:
        self.template = template
        self.values = values

    def render(self, catalogue: NullTranslations = _ENGLISH) -> str:
        """Returns the sentence in the catalogue's language, with its values filled in."""
        return catalogue.gettext(self.template).format_map(self.values)

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"Note({self.render()!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Note) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


class PluralNote(Note):
    """A note whose wording depends on `count`, by the plural rules of the reader's language."""

    __slots__ = ("count", "plural")

    def __init__(
        self, singular: str, plural: str, /, *, count: int, **values: str | int | float
    ) -> None:
        super().__init__(singular, count=count, **values)
        self.plural = plural
        self.count = count

    def render(self, catalogue: NullTranslations = _ENGLISH) -> str:
        return catalogue.ngettext(self.template, self.plural, self.count).format_map(self.values)
