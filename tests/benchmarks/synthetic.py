"""A concept store of any size, in invented words with a natural spread of frequencies."""

import itertools
import random
from pathlib import Path

PER_FOLDER = 100


def name(number):
    return f"area-{number // PER_FOLDER:04}/entry-{number:06}.md"


def write_store(root: Path, size: int) -> None:
    """Notes of about 1.9 KB with five links each. One note in a hundred has a link to `absent-…`."""
    chance = random.Random(size)
    sounds = ["".join(pair) for pair in itertools.product("bdghklmnprstvz", "aeiou")]
    lexicon = ["".join(chance.choices(sounds, k=chance.randint(1, 4))) for _ in range(30_000)]
    weights = list(itertools.accumulate(1 / place for place in range(1, len(lexicon) + 1)))

    def words(count):
        return " ".join(chance.choices(lexicon, cum_weights=weights, k=count))

    def sentence():
        return f"{words(7).capitalize()} {chance.choice(['`{}`', '**{}**', '{}', '{}']).format(words(1))} {words(5)}."

    def link(fragment=""):
        return f"[{words(2)}](../{name(chance.randrange(size))}{fragment})"

    rows = []
    for number in range(size):
        stem = Path(name(number)).stem
        parts = [
            f"---\ntype: fact\nsource: https://example.org/{number}\nupdated: 2026-12-01\ntags: [{words(1)}]\n---",
            f"# {stem}",
            sentence(),
            "## Facts",
            "\n".join(f"- {sentence()}" for _ in range(chance.randint(4, 10))),
            " ".join(sentence() for _ in range(chance.randint(4, 12))) + f" See {link('#facts')}.",
            f"{sentence()} Über 東京 🙂 [[entry-{chance.randrange(size):06}]] {sentence()}",
            f"```sh\n[[ -n {words(1)} ]]\n```" * (number % 3 == 0),
            "\n".join(["| Key | Value |\n| --- | --- |", *(f"| {words(1)} | {sentence()} |" for _ in range(4))])
            * (number % 4 == 0),
            "## Related",
            f"- {link()}\n- [next](../{name((number + 1) % size)})"
            + f"\n- [x](absent-{number}.md)" * (number % 100 == 0),
        ]
        path = root / "memory" / name(number)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join(filter(None, parts)) + "\n", encoding="utf-8")
        rows.append(f"| [{stem}]({name(number)}) | {words(8)} |\n")
    (root / "memory/INDEX.md").write_text(
        "# Index\n\n| Entry | Summary |\n| --- | --- |\n" + "".join(rows), encoding="utf-8"
    )
