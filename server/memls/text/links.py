"""Writing Markdown links."""

from urllib.parse import quote

from memls.text import paths
from memls.text.patterns import regex
from memls.text.prose import literal

_UNSAFE_IN_DESTINATION = regex(r"[\s%#?()<>\[\]|\\`&\"]")


def encode_path(path: str, keep_spaces: bool = False) -> str:
    """Percent-encode only what would end or change a Markdown destination; other scripts stay readable."""
    encoded = _UNSAFE_IN_DESTINATION.sub(
        lambda found: found[0] if keep_spaces and found[0] == " " else quote(found[0]), path
    )
    return "./" + encoded if ":" in encoded.partition("/")[0] else encoded


def markdown_link(label: str, path: str, folder: str) -> str:
    """A link to `path` for a file in `folder`."""
    if paths.volume(path) != paths.volume(folder):
        return f"[{literal(label)}](file:{'' if path.startswith('//') else '///'}{quote(path, safe='/:')})"
    return f"[{literal(label)}]({encode_path(paths.relative(path, folder))})"


def source_link(title: str, path: str, folder: str) -> str:
    """A link for a field that lists sources. Its label has no `;`, which separates the sources there."""
    return markdown_link(title.replace(";", ","), path, folder)
