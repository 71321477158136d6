"""A project's stores and drafts, for tests that need no command line."""

from datetime import UTC, datetime

from memls.changes.draft import Draft
from memls.engine.workspace.workspace import Workspace


def stores_of(project):
    return Workspace([project.root.as_posix()]).stores


def store_of(project):
    return stores_of(project)[0]


def draft_of(project):
    return Draft(store_of(project), datetime(2026, 12, 25, tzinfo=UTC))
