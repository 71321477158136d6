"""What an agent may not do to a store by writing a file. Faults that are there already never count."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime

from memls.checking.running import run_rules
from memls.disk.finding import config as toml
from memls.disk.finding.discover import CONFIG_NAMES, Discovery, home_folder, project_of, sites_at
from memls.disk.folders import config_folder, resolved
from memls.disk.host import DiskHost
from memls.model.entry import TRUST_STATES, Entry
from memls.model.layout import Layout
from memls.rules.hidden_text import HiddenText
from memls.rules.injection_marker import InjectionMarker
from memls.rules.rule import Context, Rule
from memls.rules.secret import Secret
from memls.safety.hidden import find_hidden
from memls.safety.markers import find_markers, orders_reader
from memls.safety.secrets import find_secrets
from memls.store.peers import Peers
from memls.store.reading import REVIEW_FLAG, read_entry
from memls.store.rows import listed_paths
from memls.store.store import Store
from memls.syntax.protected import alters_manual_notes
from memls.text import paths
from memls.text.lines import BOM, split_lines, to_lf

_REVIEW_FIELDS = ("reviewer", "reviewed (sha-256)")
_INEXACT = "The old text does not match the file exactly, so the edit cannot be checked. Read the file, and retry."
_REMEDIES = {
    "injection-marker": "Reword it; to keep outside text as it is, pass it to `memls ingest`.",
    "hidden-text": "Write it without them.",
    "secret": "Note where the value is kept instead.",
}


def objections(path: str, folder: str, before: str | None, after: str, is_exact: bool = True) -> list[str] | None:
    """Each reason to stop the write, with what to do instead. None if `path` is no concern of memls.

    Without `is_exact`, `after` is only `before` with the new text added somewhere.
    """
    # The user's own files name a command to run, and decide which folders an agent may reach.
    if path in (paths.join(config_folder(), "config.toml"), paths.join(home_folder(), ".mem.yaml")):
        return ["This is the user's own memls configuration. Ask the user to change it."]
    if paths.name(path) in CONFIG_NAMES:
        return list(_to_configuration(path, before or "", after, is_exact))
    # The store as it is, or else the one that this file would start.
    store = _store_of(path, folder, DiskHost()) or _store_of(path, folder, DiskHost({path: after}))
    if store is None:
        if not paths.is_markdown(path) or (store := _store_leading_to(path, folder, after)) is None:
            return None
        return list(_unsafe_text(store, *(read_entry(store.layout, path, text) for text in (before or "", after))))
    if not paths.is_markdown(path) and store.layout.role(path) not in ("log", "source"):
        return None
    old, new = (read_entry(store.layout, path, text) for text in (before or "", after))
    reasons = [*_unsafe_text(store, old, new), *_raised_trust(store.layout, old, new)]
    if before is not None and new.role == "source" and _as_record(old) != _as_record(new):
        reasons.append("A raw source is a record and never changes. Ingest the new text as another source.")
    if before is not None and new.role == "log" and not (is_exact and _only_adds(store.layout, before, after)):
        reasons.append("This log is append-only. Keep every line that it has, and add yours at the end.")
    if is_exact and alters_manual_notes(to_lf(before or ""), to_lf(after)):
        reasons.append("`## Manual Notes` belongs to the user. Leave that section as it is, and write above it.")
    if not is_exact and (new.facts.trust or old.facts.trust or "manual notes" in after.lower()):
        reasons.append(_INEXACT)
    return reasons


def _store_leading_to(path: str, folder: str, text: str) -> Store | None:
    """A store whose index links `path`, or one of whose files is a symlink to it."""
    host = DiskHost({path: text})
    discovery = Discovery(host, [folder])
    discovery.search(project_of(host, folder))
    discovery.search_auto_memories()
    for site in discovery.sites():
        store = Store(site.layout, host, site.settings, site.nested)
        if resolved(path) in map(resolved, {*store.documents(), *listed_paths(store)}):
            return store
    return None


def _store_of(path: str, folder: str, host: DiskHost) -> Store | None:
    stores = (Store(site.layout, host, site.settings, site.nested) for site in sites_at(host, path, [folder]))
    return next((store for store in stores if store.owns(path)), None)


def _unsafe_text(store: Store, old: Entry, new: Entry) -> Iterator[str]:
    rules: list[Rule] = [
        rule() for rule in (InjectionMarker, HiddenText, Secret) if store.settings.levels.get(rule.name) != "off"
    ]

    def found(entry: Entry) -> dict[tuple[str, str, str, int], tuple[int, str]]:
        # An article counts as listed, so that calling it quarantined does not let a marker into it.
        context = Context(store, entry, datetime.now(UTC), lambda path: True, Peers(), lambda path: set())
        seen: Counter[tuple[str, str, str]] = Counter()
        keyed: dict[tuple[str, str, str, int], tuple[int, str]] = {}
        for f in run_rules(context, rules):
            seen[key := (f.rule, f.severity, to_lf(entry.text[f.start : f.end]))] += 1
            keyed[*key, seen[key]] = (f.start, f.message)
        return keyed

    known = found(old)
    for key, (start, message) in found(new).items():
        if key not in known and key[1] != "info":
            yield f"Line {new.document.lines.line(start) + 1}: {message}. {_REMEDIES[key[0]]}"


def _raised_trust(layout: Layout, old: Entry, new: Entry) -> Iterator[str]:
    was, now = (TRUST_STATES.index(entry.facts.trust or "unverified") for entry in (old, new))
    if old.facts.trust == "quarantined" and now > was:
        yield "Only a person can lift a quarantine. Ask the user to run `memls review --release`."
    elif now > was or _vouchers(new) - _vouchers(old):
        yield "Only a person can raise trust. Leave it unverified, and ask the user to run `memls review`."
    if set(REVIEW_FLAG.findall(old.text)) - set(REVIEW_FLAG.findall(new.text)):
        yield "The REVIEW REQUIRED flag stays until a person has reviewed the quarantined source."


def _vouchers(entry: Entry) -> set[str]:
    """Whatever says that a person has looked at the entry."""
    if entry.facts.trust != "verified":
        return set()
    checks = entry.fields["verified"].items if "verified" in entry.fields else ()
    by_people = (check for check in checks if (by := check.child("by")) and by.text.startswith("human:"))
    return {f"{key}: {entry.value(key)}" for key in _REVIEW_FIELDS} | {
        repr([f.text for f in check.children]) for check in by_people
    }


def _as_record(source: Entry) -> tuple[object, ...]:
    """All of a source but the fields that lowering its trust touches."""
    if not source.facts.follows_convention:
        return (to_lf(source.text.removeprefix(BOM)),)
    fixed = {
        key: field.text
        for key, field in source.fields.items()
        if key not in ("trust", "sanitizer findings", *_REVIEW_FIELDS)
    }
    return source.facts.title, fixed, source.body_digests[0]


def _only_adds(layout: Layout, before: str, after: str) -> bool:
    """Some logs put the newest first, so lines may be added anywhere unless the layout appends."""
    old, new = (to_lf(text.removeprefix(BOM)) for text in (before, after))
    if layout.needs_log:
        return (new.rstrip("\n") + "\n").startswith(old.rstrip("\n") + "\n") or not old.strip()
    remaining = iter(line.rstrip() for line in split_lines(new))
    return all(line.rstrip() in remaining for line in split_lines(old) if line.strip())


def _to_configuration(path: str, before: str, after: str, is_exact: bool) -> Iterator[str]:
    if not is_exact:
        yield _INEXACT
        return
    scans = (find_secrets, find_hidden, lambda text: [m for m in find_markers(text) if orders_reader(text, m)])
    if any(len(scan(after)) > len(scan(before)) for scan in scans):
        yield "This adds a secret, hidden text or a prompt-injection marker. Write it without."
    if paths.name(path) == toml.NAME:
        if toml.read_config(path, after).accepted - toml.read_config(path, before).accepted:
            yield "Only a person can accept a finding. Fix the finding, or ask the user to add the `[[accept]]` table."
    if _guarded_stores(path, before) - _guarded_stores(path, after):
        yield "This would take a store's trust rules or its log out of force. Ask the user to change its layout."


def _guarded_stores(config: str, text: str) -> set[tuple[str, str, str | None, str | None]]:
    """The stores that have trust or a log when the configuration says `text`, each with where those are kept."""
    layouts = (site.layout for site in sites_at(DiskHost({config: text}), paths.parent(config)))
    return {(each.name, each.pages, each.sources, each.log) for each in layouts if each.has_trust or each.log}
