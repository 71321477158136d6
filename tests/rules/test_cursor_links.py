"""Cursor's `[x](mdc:path)` links."""

import pytest

RULE = ".cursor/rules/design.mdc"
FARE = "class Fare\n  def price\n    3\n  end\nend\n"


def rule(body):
    return f"---\nalwaysApply: true\n---\n{body}\n"


def test_an_mdc_link_starts_from_the_folder_that_holds_its_cursor_folder(marked, project):
    project.commit({"web/src/main.ts": "export const port = 1\n"})
    project.commit({"web/src/main.ts": None})
    marked("""
        //- web/src/app.ts
        //- docs/guide.md
        //- web/.cursor/rules/style.mdc
        Be brief.
        //- web/.cursor/rules/app.mdc
        See [app](mdc:src/app.ts), [src](mdc:src/), [guide](mdc:docs/guide.md) and [style](mdc:style.mdc).
        See [app](mdc:web/src/app.ts), [the site](mdc:https:/ferry.example/docs) and [any](mdc:src/*.ts).
        See [the old one](mdc:src/main.ts).
        //                    ^^^^^^^^^^^ error broken-link does not exist
        Write links like [this](mdc:db/schema.sql).
        //                          ^^^^^^^^^^^^^ info broken-link never had it
    """)


@pytest.mark.parametrize(("new", "label"), [("app/fare.rb", "fare.rb"), ("app/ticket/price.rb", "price.rb")])
def test_a_dead_mdc_link_is_one_finding_whose_fix_follows_the_rename(project, new, label):
    project.commit({RULE: rule("Prices come from [fare.rb](mdc:app/ticket/fare.rb)."), "app/ticket/fare.rb": FARE})
    project.git("mv", "app/ticket/fare.rb", new)
    project.commit()
    assert [found["rule"] for found in project.check()] == ["broken-link"]
    project.run("check --fix")
    assert project.read(RULE) == rule(f"Prices come from [{label}](mdc:{new}).")


def test_a_rename_that_is_not_committed_is_followed_only_on_request(project):
    project.commit({RULE: rule("Prices come from [here](mdc:app/fare.rb)."), "app/fare.rb": FARE})
    project.git("mv", "app/fare.rb", "app/price.rb")
    project.run("check --fix")
    assert "mdc:app/fare.rb" in project.read(RULE)
    project.run("check --fix --unsafe-fixes")
    assert "mdc:app/price.rb" in project.read(RULE)


def test_an_mdc_link_follows_a_note_that_moves(project):
    note = "---\nname: fares\ndescription: Fares\ntype: reference\n---\nThree coins.\n"
    index = "- [Fares](fares.md) — Fares\n"
    project.commit({RULE: rule("See [it](mdc:memory/fares.md)."), "memory/fares.md": note, "memory/MEMORY.md": index})
    project.do("move memory/fares.md memory/prices.md --yes")
    assert project.read(RULE) == rule("See [it](mdc:memory/prices.md).")


def test_recall_about_a_file_finds_the_rule_that_links_it(project):
    project.commit({RULE: rule("Prices come from [here](mdc:app/fare.rb)."), "app/fare.rb": FARE})
    assert "design.mdc" in project.run("recall --about app/fare.rb").out
