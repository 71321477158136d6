"""Projects made from a seed, each with a user's home, for comparing `context` with the real agents.

The content is invented and model-written. Each file holds a mark such as `<<7>>`, by which it is known in a request.
Each line of a long file holds one such as `<<7:120>>`.
"""

import json
import os
import random
import re
import subprocess
from pathlib import Path

FOLDERS = ("", "src", "src/hot", "Api", "Api/ui")
CODE = ("main.py", "src/kiln.ts", "src/hot/cone.tsx", "src/hot/.fire.sql", "Api/cart.js", "Api/ui/Button.TS")
INSTRUCTIONS = {
    "CLAUDE.md": 0.35,
    ".claude/CLAUDE.md": 0.12,
    "CLAUDE.local.md": 0.12,
    "AGENTS.md": 0.6,
    ".claude/AGENTS.md": 0.1,
    "AGENTS.override.md": 0.15,
    "GEMINI.md": 0.55,
    "TEAM.md": 0.3,
}
"""With the chance that a folder has each."""
DOCUMENTS = ("docs/a.md", "docs/b.md", "docs/team notes.md", "docs/list.txt", "docs/c.mdc", "src/d.md", "Api/NOTES")
IMPORTS = (
    *("@{}", "@{}", "@./{}", "Read @{} first.", "- @{}", "See @{}.", "See @{}, then go.", "(see @{})", "**@{}**"),
    *("@{}#top", "`@{}`", "```\n@{}\n```", "~~~\n@{}\n~~~", "<!-- @{} -->", "> @{}", "mail@{}", "# About @{}"),
)
GLOBS = (
    *("**", "**/*", "*", "src/**", "src", "src/", "/src/**", "./src/**", "src/*", "src/*.ts", "src/**.tsx", "hot/**"),
    *("*.ts", "**/*.sql", "SRC/**/*.TS", "api/**", "**/ui/*", "**/*.{js,{ts,tsx}}", "{src,Api}/*.?s", "*.[jt]s"),
    *("!src/hot/**", "!*.ts", "main.py", "lib/**", "ui", "src/[hot"),
)
CHOICES_OF_FILES = ("claude-md", "claude-md-and-agents-md")
SKILL_FOLDERS = (".claude/skills", ".agents/skills", ".gemini/skills", ".codex/skills")


class GeneratedProject:
    def __init__(self, seed: int, top: Path):
        self._random = random.Random(seed)
        self._count = 0
        self.home = top / "home"
        self.variables = {}
        """For the environment of the agent, and of memls."""
        self.root = main = self._pick([top / "work/kiln", self.home / "work/kiln"])
        kind = self._pick(["repository"] * 5 + ["no git", "inner worktree", "inner worktree", "outer worktree"])
        self._fill(main)
        for name in ("CLAUDE.md", "AGENTS.md", "GEMINI.md", ".claude/rules/above.md"):
            if self._chance(0.12):
                self._write(main.parent / name)
        if kind != "no git":
            _git(main, "init")
        if kind.endswith("worktree"):
            self.root = main / ".claude/worktrees/w" if kind == "inner worktree" else main.with_name("w")
            _git(main, "commit", "--allow-empty", "-m", "Start")
            _git(main, "worktree", "add", str(self.root))
            self._fill(self.root)
        self.start = self.root / self._pick(["", "", "", *FOLDERS])
        below = [self.root / name for name in CODE if (self.root / name).is_relative_to(self.start)]
        self.reads = self._random.sample(below, min(3, len(below)))
        """The files that the agent reads, in order."""
        self._fill_home(self.start if kind == "no git" else main)
        for folder in dict.fromkeys([self.home, self.root, self.start]):
            self._settings(folder)

    def _pick(self, choices):
        return self._random.choice(choices)

    def _chance(self, chance):
        return self._random.random() < chance

    def _mark(self):
        self._count += 1
        return f"<<{self._count}>>"

    def _write(self, path, body="", header="", lines=0, width=40):
        mark = self._mark()
        padding = (f"{mark[:-2]}:{line}>> {'Glaze é. ' * (width // 10)}\n" for line in range(lines))
        text = f"{header}Weigh {mark} twice.\n\n{body}\n\n{''.join(padding)}"
        _save(path, text.replace("\n", "\r\n") if self._chance(0.1) else text)

    def _fill(self, root):
        for name in CODE:
            _save(root / name, "x\n")
        for name in DOCUMENTS:
            self._write(root / name, self._imports(root, root / name, 0.3))
        for link in range(7):
            self._write(root / f"docs/chain{link}.md", f"@chain{link + 1}.md")
        for folder in (root / name for name in FOLDERS):
            self._instructions(root, folder)
            self._rules(root, folder / ".claude/rules", 4 if folder == root else self._pick([0, 0, 2]))
            self._skills(folder, 0.5 if folder == root else 0.15)

    def _instructions(self, root, folder):
        for name, chance in INSTRUCTIONS.items():
            path = folder / name
            if not self._chance(chance):
                continue
            if name in ("GEMINI.md", "CLAUDE.md") and self._chance(0.15):
                path.symlink_to("AGENTS.md")
            elif self._chance(0.05):
                _save(path, self._pick(["", "\n"]))
            elif name == "CLAUDE.local.md" and self._chance(0.1):
                self._write(path, "Too long. " * 420_000)
            else:
                lines = self._pick([0, 0, 0, 300, 700]) if name.startswith("AGENTS") else 0
                self._write(path, self._imports(root, path, 0.4), lines=lines)

    def _imports(self, root, path, chance):
        lines = []
        while self._chance(chance):
            target = root / self._pick([*DOCUMENTS, "docs/chain0.md", "AGENTS.md", "docs/gone.md"])
            written = os.path.relpath(target, path.parent).replace(" ", self._pick([" ", "\\ "]))
            lines.append(self._pick(IMPORTS).format(written))
        return "\n\n".join(lines)

    def _rules(self, root, folder, count):
        for name in self._random.sample(["a.md", "B.md", "c.md", "deep/d.md", "z.md", "e.mdc"], count):
            globs = self._random.sample(GLOBS, self._pick([0, 1, 1, 1, 2, 3]))
            forms = (json.dumps(globs), json.dumps(", ".join(globs)), "".join(f'\n  - "{glob}"' for glob in globs))
            header = f"---\npaths: {self._pick(forms)}\n---\n" if globs else ""
            self._write(folder / name, self._imports(root, folder / name, 0.15), header)
        if count and folder.is_relative_to(root) and self._chance(0.15):
            self._write(root / "shared/rule.md")
            (folder / "linked").symlink_to(os.path.relpath(root / "shared", folder))

    def _skills(self, folder, chance):
        fields = ("", "", "", "", "disable-model-invocation: true\n", "user-invocable: false\n", 'paths: "src/**"\n')
        for below in (below for below in SKILL_FOLDERS if self._chance(chance)):
            mark = self._mark()
            name = "glaze" if self._chance(0.15) else f"skill{self._count}"
            header = f"---\nname: {name}\ndescription: Mix {mark} well\n{self._pick(fields)}---\n"
            _save(folder / below / name / "SKILL.md", f"{header}Stir it.\n")
            link = folder / ".claude/skills" / name
            if below == ".agents/skills" and not link.exists() and self._chance(0.3):
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(f"../../{below}/{name}")
        if self._chance(chance):
            header = f"---\ndescription: Fire {self._mark()} slowly\n{self._pick(fields[:5])}---\n"
            _save(folder / ".claude/commands" / self._pick(["", "kiln"]) / f"fire{self._count}.md", f"{header}Go.\n")

    def _fill_home(self, main):
        home = self.home
        self._write(home / ".claude/mine.md")
        self._write(home / ".gemini/mine.md")
        for name in (".claude/CLAUDE.md", ".codex/AGENTS.md", ".codex/AGENTS.override.md", ".gemini/GEMINI.md"):
            if self._chance(0.4):
                self._write(home / name, self._pick(["", "@mine.md", "@~/.claude/mine.md", "@../.claude/mine.md"]))
        self._rules(self.root, home / ".claude/rules", self._pick([0, 1, 2]))
        self._skills(home, 0.3)
        slug = re.sub(r"[^A-Za-z0-9]", "-", str(main))
        for folder in (f".claude/projects/{slug}/memory", ".gemini/tmp/kiln/memory"):
            lines, width = self._pick([(0, 0), (0, 0), (260, 20), (150, 250)])
            self._write(home / folder / "MEMORY.md", self._pick(["", "@note.md"]), lines=lines, width=width)
            self._write(home / folder / "note.md")
        known = str(self._pick([self.start, self.start, self.root]))
        _save(home / ".gemini/projects.json", json.dumps({"projects": {known: "kiln"}}))
        _save(home / ".gemini/tmp/kiln/.project_root", known)
        if self._chance(0.2):
            self.variables["CLAUDE_CODE_DISABLE_AUTO_MEMORY"] = self._pick(["0", "1", "true", "false"])

    def _settings(self, folder):
        claude = {
            "autoMemoryEnabled": self._chance(0.3),
            "env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": self._pick(["0", "1"])},
            "claudeMdExcludes": [self._pick(["**/src/CLAUDE.md", "**/rules/deep/**", "**/docs/*.md", "CLAUDE.md"])],
            "pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": self._pick(CHOICES_OF_FILES)}}},
        }
        for name in ("settings.json", "settings.local.json"):
            if chosen := {key: value for key, value in claude.items() if self._chance(0.12)}:
                _save(folder / ".claude" / name, self._json(chosen, 0.2))
        if self._chance(0.3):
            names = self._pick(["AGENTS.md", ["TEAM.md", "AGENTS.md"], ["GEMINI.md", "TEAM.md"]])
            # The user's own file gets the sign-in later, and is read as plain JSON for that.
            text = self._json({"context": {"fileName": names}}, 0 if folder == self.home else 0.5)
            _save(folder / ".gemini/settings.json", text)
        codex = (
            f"project_doc_max_bytes = {self._pick([0, 3000, 20000, 65536])}\n",
            'project_doc_fallback_filenames = ["TEAM.md", "CLAUDE.md"]  # For older folders.\n',
        )
        if text := "".join(line for line in codex if self._chance(0.2)):
            _save(folder / ".codex/config.toml", text)

    def _json(self, settings, chance_of_comment):
        comment = self._pick(["// For the team.", "/* For us. */"]) if self._chance(chance_of_comment) else ""
        return "{" + comment + json.dumps(settings, indent=2)[1:]


def _save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def _git(folder, *arguments):
    who = ("-c", "user.name=Potter", "-c", "user.email=potter@example.com")
    subprocess.run(["git", *who, *arguments], cwd=folder, check=True, capture_output=True)
