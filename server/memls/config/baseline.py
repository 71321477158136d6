"""A baseline file: the findings that a project had when it adopted memls."""

import json
from collections import Counter
from collections.abc import Iterable

from memls.model.errors import Refusal
from memls.model.host import Host, Unreadable
from memls.model.remedy import Remedy
from memls.model.settings import Baseline
from memls.text import paths
from memls.text.lines import BOM

_VERSION = 1
_MAX_BYTES = 256 * 1024 * 1024


def baseline_text(file: str, findings: Iterable[tuple[str, str, str]]) -> str:
    """The JSON for findings given as (path, rule, digest). Each file gets one line, which keeps the diffs small."""
    by_file: dict[str, dict[str, list[str]]] = {}
    for path, rule, digest in sorted(findings):
        by_file.setdefault(paths.relative(path, paths.parent(file)), {}).setdefault(rule, []).append(digest)
    lines = ",\n".join(f"    {json.dumps(path)}: {json.dumps(rules)}" for path, rules in by_file.items())
    return f'{{\n  "version": {_VERSION},\n  "findings": {{\n{lines}\n  }}\n}}\n'


def read_baseline(host: Host, file: str, is_users_own: bool) -> Baseline:
    try:
        document = json.loads(host.read(file, _MAX_BYTES).removeprefix(BOM))
        if document["version"] != _VERSION:
            raise Refusal("unreadable", f"The baseline {file} comes from another release of memls. Write it again.")
        counts = Counter(
            (paths.join(paths.parent(file), path), rule, digest)
            for path, rules in document["findings"].items()
            for rule, digests in rules.items()
            for digest in digests
        )
    except Unreadable as reason:
        raise Refusal(
            "unreadable",
            f"The baseline {file} cannot be read: {reason}.",
            Remedy("write it", argument="write_baseline", command="check"),
        ) from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Refusal(
            "unreadable", f"{file} is not a baseline.", Remedy("write one", argument="write_baseline", command="check")
        ) from None
    return Baseline(dict(counts), is_users_own)
