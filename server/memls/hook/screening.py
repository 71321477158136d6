"""A quick look at a write to Markdown that may not be memory. It loads no parser and no rule."""

from memls.hook.file_writes import FileWrite, text_on_disk
from memls.safety.hidden import find_hidden
from memls.safety.markers import find_markers
from memls.safety.secrets import find_secrets


def leaves_safe_text(write: FileWrite, path: str) -> bool:
    after = write.applied_to(text_on_disk(path) or "")
    return after is not None and not (find_markers(after) or find_hidden(after) or find_secrets(after))
