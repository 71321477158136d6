"""A quick look at a write to Markdown that may not be memory. It loads no parser and no rule."""

from memls.hook.file_writes import FileWrite, text_on_disk
from memls.safety.screen import is_spotless


def leaves_safe_text(write: FileWrite, path: str) -> bool:
    after = write.applied_to(text_on_disk(path) or "")
    return after is not None and is_spotless(after)
