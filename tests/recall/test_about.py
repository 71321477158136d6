"""Which names lead `recall --about` to a file."""

import pytest

from support.stores import AGENT

MIST = """\
export class Mist {
  update(delta: number): void {
    const density = delta * 2
  }
  thicken(
    start: number,
    fadeTime: number
  ): void {
  }
}
export function makeMist() {}
export function loadAll() {}
"""
OTHERS = {
    "src/cart.ts": "export class Cart {\n  update(delta: number): void {\n  }\n}\nexport function loadAll() {}\n",
    "src/scene.ts": "function draw() {\n  const makeMist = pick()\n  mist.thicken(1, 2)\n}\n",
    "test/mist.ts": "",
}


@pytest.mark.parametrize(
    ("cited", "is_about"),
    [
        ("thicken()", True),
        ("makeMist", True),
        ("Mist", True),
        ("src/mist.ts", True),
        ("update()", False),
        ("loadAll", False),
        ("start()", False),
        ("fadeTime", False),
        ("density()", False),
        ("mist.ts", False),
    ],
)
def test_only_what_belongs_to_the_file_alone_counts(project, cited, is_about):
    project.write(AGENT | OTHERS | {"src/mist.ts": MIST}).append("memory/release.md", f"\nMind `{cited}`.\n")
    assert len(project.run("recall --about src/mist.ts --format json").json) == is_about
