import pytest

from memls.layouts.plain import Plain
from memls.model.settings import Settings
from memls.store import keys
from memls.store.store import Store
from support.memory_host import ROOT, MemoryHost

NOTE = f"{ROOT}/kiln.md"


@pytest.fixture
def store():
    host = MemoryHost({NOTE: b"# Kiln\n\nFire it slowly.\n"})
    store = Store(Plain.at(host, ROOT), host, Settings({}))
    store.read_all()
    return store


def words(store, path):
    return store.entry(path).text.split()


def titles(store):
    return [facts.title for _, facts in store.all_facts()]


def test_a_result_is_kept_until_the_store_changes(store):
    assert store.cached(words, NOTE) is store.cached(words, NOTE)
    store.update(NOTE, exists=True, text="Cold.\n")
    assert store.cached(words, NOTE) == ["Cold."]


def test_a_kept_result_still_records_what_it_rests_on(store):
    store.cached(words, NOTE)
    with store.recording() as recorded:
        store.cached(words, NOTE)
    assert recorded == {keys.text(NOTE)}


def test_a_result_by_facts_outlasts_typing_but_not_a_new_title(store):
    first = store.cached_by_facts(titles)
    store.update(NOTE, exists=True, text="# Kiln\n\nFire it quickly.\n")
    assert store.cached_by_facts(titles) is first
    store.update(NOTE, exists=True, text="# Oven\n")
    assert store.cached_by_facts(titles) == ["Oven"]


def test_a_fork_and_its_store_keep_their_own_results(store):
    fork = store.fork({NOTE: "Cold.\n"})
    store.update(NOTE, exists=True, text="Hot.\n")
    assert fork.cached(words, NOTE) == ["Cold."]
    assert store.cached(words, NOTE) == ["Hot."]
