"""A small healthy store of each layout."""

import hashlib


def note(name, description, body="", kind="project"):
    return f"---\nname: {name}\ndescription: {description}\ntype: {kind}\n---\n\n{body or description + '.'}\n"


def concept(title, body, kind="fact", updated="2026-11-20"):
    return f"---\nupdated: {updated}\nsource: handbook\ntype: {kind}\n---\n\n# {title}\n\n{body}\n"


def scoped(stem, title, kind="semantic", body=""):
    stamp = f"{stem[:10]}T08:00:00Z"
    fields = f"id: {stem}\ncreated: {stamp}\nupdated: {stamp}\ntype: {kind}\nscope: garden\nconfidence: high\n"
    return f"---\n{fields}source: user-stated\nredacted: false\n---\n\n# {title}\n" + (f"\n{body}\n" if body else "")


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


def raw(title, body, trust="unverified"):
    header = f"> Source: Handbook\n> Collected: 2026-11-20\n> Source URI: handbook\n> SHA-256: {sha(body)}\n"
    return f"# {title}\n\n{header}> Collector: test\n> Trust: {trust}\n> Sanitizer findings:\n\n{body}"


def article(title, source, source_body, body):
    header = f"> Sources: Handbook, 2026-11-20\n> Raw: [Source](../../raw/{source})\n> Updated: 2026-11-20\n"
    trust = f"> Trust: unverified\n> Reviewer:\n> Sources (SHA-256): {sha(source_body)}\n"
    return f"# {title}\n\n{header}{trust}\n## Overview\n\n{body}\n"


def okf(title, description, body):
    generated = "generated: { by: process:test, at: 2026-11-20T08:00:00Z }"
    return f"---\ntype: Metric\ntitle: {title}\ndescription: {description}\n{generated}\n---\n\n{body}\n"


RETRIES = "A retry waits twice as long as the one before it.\n"
TIMEOUTS = "A timeout bounds how long a caller waits for an answer.\n"

AGENT = {
    "memory/MEMORY.md": "# Memory\n\n- [Release](release.md) — tags are cut on Mondays\n"
    "- [Database](database.md) — orders are kept in SQLite\n",
    "memory/release.md": note("release", "Tags are cut on Mondays", "Back up [the database](database.md) first."),
    "memory/database.md": note("order-store", "Orders are kept in SQLite", "One file.\n\n## Backups\n\nHourly."),
}
CONCEPT = {
    "memory/INDEX.md": "# Shop memory\n\n## mail\n"
    "- [postfix](mail/postfix.md) - mail leaves through Postfix · fact · updated: 2026-11-20\n"
    "- [relay](mail/relay.md) - a hosted relay signs newsletters · fact · updated: 2026-11-20\n\n## web\n"
    "- [signup](web/signup.md) - how to test the form · procedure · updated: 2026-11-20\n",
    "memory/mail/postfix.md": concept("Postfix", "Mail leaves through Postfix."),
    "memory/mail/relay.md": concept("Relay", "A hosted relay signs newsletters."),
    "memory/web/signup.md": concept(
        "Signup", "Submit the form, then watch [the mailer](../mail/postfix.md).", "procedure"
    ),
}
SCOPE = {
    "memory/garden/INDEX.md": "# garden\n\n## Facts\n\n"
    "- Tomatoes go in the south bed. → `entries/2026-11-01-tomatoes.md`\n"
    "- Beans climb the north fence. → `entries/2026-11-02-beans.md`\n",
    "memory/garden/entries/2026-11-01-tomatoes.md": scoped("2026-11-01-tomatoes", "Tomatoes go in the south bed"),
    "memory/garden/entries/2026-11-02-beans.md": scoped(
        "2026-11-02-beans", "Beans climb the north fence", body="Far from [the tomatoes](2026-11-01-tomatoes.md)."
    ),
    "memory/garden/AUDIT.log": "# ledger\n",
}
WIKI = {
    "llmmem/raw/net/retries.md": raw("Retries", RETRIES),
    "llmmem/raw/net/timeouts.md": raw("Timeouts", TIMEOUTS),
    "llmmem/mem/net/backoff.md": article("Backoff", "net/retries.md", RETRIES, "Each retry waits longer."),
    "llmmem/mem/net/deadlines.md": article(
        "Deadlines", "net/timeouts.md", TIMEOUTS, "Callers give up despite [backoff](backoff.md)."
    ),
    "llmmem/mem/index.md": "# Knowledge Base Index\n\n## net\n\n| Article | Summary | Updated |\n|---|---|---|\n"
    "| [Backoff](net/backoff.md) | Each retry waits longer | 2026-11-20 |\n"
    "| [Deadlines](net/deadlines.md) | Callers give up | 2026-11-20 |\n",
    "llmmem/mem/log.md": "# mem Log\n",
}
OKF = {
    "bundle/index.md": "# Subdirectories\n\n* [metrics](metrics/index.md) - What we count.\n",
    "bundle/log.md": "# History\n\n## 2026-11-20\n\n- **Created** the bundle.\n",
    "bundle/metrics/index.md": "# Metric\n\n* [Churn](churn.md) - Customers lost in a month.\n"
    "* [Retention](retention.md) - Share of a cohort that stays.\n",
    "bundle/metrics/churn.md": okf("Churn", "Customers lost in a month.", "Counted at month end."),
    "bundle/metrics/retention.md": okf(
        "Retention", "Share of a cohort that stays.", "The opposite of [churn](/metrics/churn.md)."
    ),
}
BASE = {
    ".mem.yaml": "version: 1\nbases:\n  - name: tools\n    description: Notes on command-line tools\n"
    "    root: notes\n    schemas: [tools]\n",
    "schemas/tools/schema.yaml": 'version: 1.0\nvariables:\n  name: ["*"]\nschema:\n  tool:\n    children:\n'
    '      "{{name}}":\n        description: What a tool is for\n        children:\n          flags:\n'
    "            description: Options worth knowing\n",
    "schemas/tools/default.md.jinja": "# {{ title }}\n",
    "notes/tool.grep.md": "# grep\n\nSearches text.\n",
    "notes/tool.sed.md": "# sed\n\nEdits what [[tool.grep]] finds.\n",
}
PLAIN = {
    "memory-bank/goals.md": "# Goals\n\nShip by spring.\n",
    "memory-bank/progress.md": "# Progress\n\nHalfway to [the goals](goals.md).\n",
}

STORES = {"agent": AGENT, "concept": CONCEPT, "scope": SCOPE, "wiki": WIKI, "okf": OKF, "base": BASE, "plain": PLAIN}


def page(title, source, body):
    return f"---\ntitle: {title}\ntype: concept\nsources: [{source}]\n---\n\n# {title}\n\n{body}\n"


LOOSE_WIKI = {
    "wiki/index.md": "# Index\n\n## Concepts\n\n- [[backoff]] — Each retry waits longer.\n"
    "- [[deadlines]] — Callers give up.\n",
    "wiki/log.md": "# Log\n\n- 2026-11-20 ingest: retries\n- 2026-11-20 ingest: timeouts\n",
    "wiki/concepts/backoff.md": page("Backoff", "retries.md", "Each retry waits longer. See [[deadlines]]."),
    "wiki/concepts/deadlines.md": page("Deadlines", "timeouts.md", "Callers give up. See [[backoff]]."),
    "raw/retries.md": f"# Retries\n\nSource: https://example.org/retries\n\n{RETRIES}",
    "raw/timeouts.md": f"# Timeouts\n\nSource: https://example.org/timeouts\n\n{TIMEOUTS}",
}
"""A wiki as most people keep one: frontmatter, wikilinks, and no trust fields."""

LINKED = {
    "agent": ("memory/database.md", "memory/release.md"),
    "concept": ("memory/mail/postfix.md", "memory/web/signup.md"),
    "scope": ("memory/garden/entries/2026-11-01-tomatoes.md", "memory/garden/entries/2026-11-02-beans.md"),
    "wiki": ("llmmem/mem/net/backoff.md", "llmmem/mem/net/deadlines.md"),
    "okf": ("bundle/metrics/churn.md", "bundle/metrics/retention.md"),
    "base": ("notes/tool.grep.md", "notes/tool.sed.md"),
    "plain": ("memory-bank/goals.md", "memory-bank/progress.md"),
}
"""In each store, an entry and one that links to it."""
