"""The versions of dependencies and runtimes, against the manifests."""

import json

import pytest

from memls.drift.manifests import package_key, requirements_in
from support.drift import corrected, drift_after


def package(path="package.json", **versions):
    return {path: json.dumps({"dependencies": versions}, indent=2)}


def python(wanted):
    return {"pyproject.toml": f'[project]\nrequires-python = "{wanted}"\n'}


def test_the_message_gives_the_version_its_place_and_the_commit(project):
    before, after = package(vite="^5.0.0", astro="^4.2.0"), package(vite="^5.0.0", astro="^5.1.0")
    [message] = drift_after(project, "Astro 4 and Vite 5.", before, after)
    assert message.startswith("`Astro` is now at version 5.1.0, not 4 (at package.json:4, changed in ")


@pytest.mark.parametrize(
    ("form", "old", "new"),
    [
        ("Built with Next.js {} (App Router).", "14", "15"),
        ("- **Next.js**: v{}.x", "14", "15"),
        ("- **Next.js**: the framework ({})", "14", "15"),
        ("| Tool | Version |\n| - | - |\n| Next.js | {} |", "14.2", "15.1"),
        ("Pin `next@{}`.", "14.2.3", "15.1.0"),
        ('```json\n"next": "^{}",\n```', "14.2.3", "15.1.0"),
    ],
)
def test_a_version_is_corrected_at_the_precision_that_the_note_gives(project, form, old, new):
    assert len(drift_after(project, form.format(old), package(next="^14.2.3"), package(next="^15.1.0"))) == 1
    assert corrected(project) == form.format(new)


@pytest.mark.parametrize(
    ("note", "after"),
    [
        ("Astro 4", package(astro="^4.9.0")),
        ("Astro 4.2.0", package(astro="^4.2.7")),
        ("Astro 4+", package(astro="^5.0.0")),
        ("Astro 3", package(astro="^5.0.0")),
        ("Astro 4", package(astro="^4.0.0 || ^5.0.0")),
        ("Astro 4", package(astro="latest")),
        ("Astro 4", {"package.json": '{"astro" <<<<<<<'}),
        ("Islands are lazy since Astro 4.", package(astro="^5.0.0")),
        ("We ran astro 4 times.", package(astro="^5.0.0")),
        ("Astro 4 → 5", package(astro="^5.0.0")),
        ("Astro 4", package(astro="^5.0.0") | package("docs/package.json", astro="4.0.1")),
    ],
)
def test_a_version_that_still_holds_or_never_did_is_no_drift(project, note, after):
    assert not drift_after(project, note, package(astro="^4.2.0"), after)


@pytest.mark.parametrize(
    ("note", "wanted", "count"),
    [("Python 3.11+", ">=3.12", 1), ("Python >= 3.11", ">=3.12", 1), ("Python 3.11+", ">=3.10", 0)],
)
def test_a_runtimes_lower_bound_is_held_against_the_lowest_that_will_do(project, note, wanted, count):
    after = python(wanted) | {"Dockerfile": "FROM python:3.13-slim\n"}
    assert len(drift_after(project, note, python(">=3.11"), after)) == count


@pytest.mark.parametrize(("more", "count"), [({}, 1), ({"a.js": "import 'astro';\n"}, 0)])
def test_a_dependency_that_has_left_the_manifests_and_the_code(project, more, count):
    messages = drift_after(project, "Built with Astro 4.", package(astro="^4.2.0") | more, package(vite="5"))
    assert [message.partition(" (")[0] for message in messages] == ["`Astro` is no longer a dependency"] * count


@pytest.mark.parametrize(
    ("name", "path", "text"),
    [
        ("Node.js", "package.json", '{"engines": {"node": ">=12.3"}}'),
        ("pnpm", "package.json", '{"packageManager": "pnpm@12.3"}'),
        ("Angular", "package.json", '{"dependencies": {"@angular/core": "~12.3"}}'),
        ("SvelteKit", "package.json", '{"devDependencies": {"@sveltejs/kit": "12.3"}}'),
        ("Tailwind CSS", "package.json", '{"devDependencies": {"tailwindcss": "12.3"}}'),
        ("Laravel", "composer.json", '{"require": {"laravel/framework": "^12.3"}}'),
        ("FastAPI", "pyproject.toml", '[project]\ndependencies = ["fastapi[all]>=12.3,<13"]'),
        ("Django", "pyproject.toml", '[tool.poetry.dependencies]\ndjango = {version = "^12.3"}'),
        ("Flask", "requirements-dev.txt", "# web\r\nFlask==12.3\r\n"),
        ("tokio", "Cargo.toml", '[workspace.dependencies]\ntokio = {version = "12.3"}'),
        ("Rust", "rust-toolchain.toml", '[toolchain]\nchannel = "12.3"'),
        ("Go", "go.mod", "module a\n\ngo 12.3\n"),
        ("Echo", "go.mod", "require (\r\n\tgithub.com/labstack/echo/v12 v12.3\r\n)\r\n"),
        ("Rails", "Gemfile", 'gem "rails", "~> 12.3"\n'),
        ("Rails", "Gemfile.lock", "GEM\n  specs:\n    rails (12.3)\n"),
        ("Dart", "pubspec.yaml", "environment:\n  sdk: ^12.3\n"),
        (".NET", "a.csproj", "<Project><TargetFramework>net12.3</TargetFramework></Project>"),
        ("Java", "pom.xml", '<project xmlns="a"><java.version>12.3</java.version></project>'),
        ("Spring Boot", "build.gradle.kts", '  id("org.springframework.boot") version "12.3"\n'),
        ("Spring Boot", "build.gradle", "  id 'org.springframework.boot' version '12.3'\n"),
        ("Kotlin", "gradle/libs.versions.toml", '[versions]\nkotlin = "12.3"'),
        ("Node", ".nvmrc", "v12.3\n"),
        ("Ruby", ".ruby-version", "ruby-12.3\n"),
        ("Node", ".tool-versions", "nodejs 12.3\n"),
        ("Python", "mise.toml", '[tools]\npython = "12.3"'),
        ("PostgreSQL", "docker-compose.yml", "services:\n  db:\n    image: postgres:12.3-alpine\n"),
    ],
)
def test_the_common_manifests(name, path, text):
    assert [each.version for each in requirements_in(path, text)[package_key(name)]] == ["12.3"]


@pytest.mark.parametrize("path", ["package.json", "pyproject.toml", "Cargo.toml", "pom.xml", "pubspec.yaml"])
@pytest.mark.parametrize("text", ["", "[1]", "{", "project = 1\ndependencies = 1"])
def test_a_broken_manifest_asks_for_nothing(path, text):
    assert requirements_in(path, text) == {}


def test_a_workflow_that_runs_the_cited_version_bears_it_out(project):
    workflow = {".github/workflows/build.yml": "with:\n  node-version: [20, '22']\n"}
    assert drift_after(project, "Use Node 22.", workflow | {".nvmrc": "22\n"}, {".nvmrc": "24\n"}) == []
