"""Material to ingest, with what is known of its origin."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Source:
    text: str
    uri: str
    title: str | None = None
    author: str | None = None
    published: str | None = None
    """The date as `YYYY-MM-DD`."""
    file: str = field(default="", compare=False)
    """The local file that it was read from, if any."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """What reading it lost, for the preview. A note never quotes the text, which is not yet scanned."""


@dataclass(frozen=True)
class Prose:
    """What a model wrote about a source."""

    text: str
    """What the model wrote. It is empty if the model failed."""
    remark: str
    """A note for the user on how the text came about, or on why there is none."""
    revisions: tuple[tuple[str, str], ...] = ()
    """Other pages, each with the sections that the model has corrected from the source."""
