import pytest

from support.stores import STORES


@pytest.mark.parametrize("layout", STORES)
def test_a_healthy_store_is_found_and_quiet(project, layout):
    project.write(STORES[layout])
    assert project.faults() == []
    note = max(name for name in STORES[layout] if name.endswith(".md") and "/raw/" not in name and "log" not in name)
    project.append(note, "\n[x](nowhere.md)\n")
    assert [fault.split()[0] for fault in project.faults()] in (["broken-link"], ["index-dangling"])
