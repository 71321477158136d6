import pytest

from support.stores import AGENT, BASE

SCHEMA, TEMPLATE = "schemas/tools/schema.yaml", "schemas/tools/default.md.jinja"
KITCHEN = "  - {name: food, description: Recipes and baking, root: kitchen, schemas: [tools], skill: chef}\n"
TWO = BASE | {".mem.yaml": BASE[".mem.yaml"] + KITCHEN, "kitchen/tool/whisk.md": "# Whisk\n"}


def written(project, line):
    before = project.snapshot()
    project.do(f"remember {line}")
    return [name for name, text in project.snapshot().items() if before.get(name) != text]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("version: 1", "version: 2", "invalid-config .mem.yaml:1"),
        ("root: notes", "root: gone", "invalid-config .mem.yaml:5"),
        ("[tools]", "[]", "invalid-config .mem.yaml:6"),
        ("[tools]", "[tools]\n    path_style: flat", "invalid-config .mem.yaml:7"),
        ("[tools]", "[tools]\n    skill: ''", "invalid-config .mem.yaml:7"),
        ("[tools]", "[toys]", "schema-drift .mem.yaml:6"),
    ],
)
def test_a_faulty_configuration_is_reported_in_place_and_stops_writes(project, old, new, fault):
    assert project.write(BASE).swap(".mem.yaml", old, new).faults() == [fault]
    assert project.refused("remember Text --store tools/tool/awk").startswith("error: ")


def test_fixes_pass_over_a_base_whose_schema_does_not_resolve(project):
    project.write(BASE | AGENT | {"notes/tool.awk.md": "[grep](old/tool.grep.md)\n", "memory/MEMORY.md": "# Memory\n"})
    project.write({SCHEMA: None}).run("check --fix")
    assert project.read("notes/tool.awk.md") == "[grep](old/tool.grep.md)\n"
    assert "release.md" in project.read("memory/MEMORY.md")


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("Sharp --store food --node tool/knife", "kitchen/tool/knife.md"),
        ("Fields --store tools/tool/awk/flags", "notes/tool.awk.flags.md"),
        ("'Baking needs a tin' --node tool/tin", "kitchen/tool/tin.md"),
    ],
)
def test_routing_writes_one_node_in_the_inferred_path_style(project, line, path):
    assert written(project.write(TWO), line) == [path]


def test_an_unclear_memory_goes_to_the_base_one_is_in_or_nowhere(project, monkeypatch):
    assert "kitchen, notes" in project.write(TWO).refused("remember Sharp --node tool/knife")
    monkeypatch.chdir("kitchen")
    assert written(project, "Sharp --node tool/knife") == ["kitchen/tool/knife.md"]


@pytest.mark.parametrize("node", ["../out", "tool/../../out", "/etc/x", "toy/ball", "tool/$HOME"])
def test_a_node_lies_in_the_schema(project, node):
    assert "tool/{{name}}" in project.write(BASE).refused(["remember", "Text", "--node", node])


def test_the_result_names_base_node_and_skill_and_a_repeat_is_a_noop(project):
    line = "remember 'Beats eggs' --store food/tool/whisk --format json"
    first, second = (project.write(TWO).do(line).json["result"], project.do(line).json["result"])
    assert (first["base"], first["node"], first["skill"]) == ("food", "tool/{{name}}", "chef")
    assert (first["decision"], second["decision"]) == ("UPDATE", "NOOP")
    assert project.read("kitchen/tool/whisk.md") == "# Whisk\n\nBeats eggs\n"


def test_composition_mounts_another_schema_with_its_template(project):
    mount = '        children_from:\n          - {schema: guide, vars: {owner: "{{name}}"}}\n'
    guide = 'schema:\n  "{{owner}}-faq":\n    template: faq\n'
    template = "---\ntitle: {{ title }}\n---\n\n# Questions on {{ name }}\n"
    project.write(BASE | {"schemas/guide/schema.yaml": guide, "schemas/guide/faq.md.jinja": template})
    project.append(SCHEMA, mount).do("remember Why --node tool/awk/awk-faq --title 'a: b'")
    assert project.read("notes/tool.awk.awk-faq.md") == "---\ntitle: 'a: b'\n---\n\n# Questions on awk\n\nWhy\n"
    assert "No schema" in project.refused("remember Why --node tool/awk/sed-faq")
    project.append("schemas/guide/schema.yaml", "    children_from: [{schema: tools}]\n")
    assert "includes itself" in project.refused("remember Why --node tool/awk")


@pytest.mark.parametrize("template", ["{{ title.__class__.__mro__ }}", "{% include 'schema.yaml' %}", "{% if %}"])
def test_a_template_is_sandboxed(project, template):
    assert "default.md.jinja" in project.write(BASE | {TEMPLATE: template}).refused("remember Text --node tool/awk")


@pytest.mark.parametrize("line", ["check --fix --unsafe-fixes", "remember Fields --node tool/awk --yes"])
def test_drift_is_reported_and_repaired(project, line):
    project.write(BASE | {"notes/tool/awk.md": "# awk\n"}).append("notes/tool.sed.md", "[awk](tool/awk.md)\n")
    assert project.faults() == ["schema-drift notes/tool/awk.md:1"]
    project.run(line)
    assert project.read("notes/tool.sed.md").endswith("[awk](tool.awk.md)\n")
    assert not (project.root / "notes/tool").exists() and project.faults() == []


def test_init_writes_a_configuration_and_a_schema_and_adds_to_them(project):
    project.do("init kb --layout base")
    assert project.read(".mem.yaml") == (
        "version: 1\nbases:\n  - name: kb\n    description: Notes kept in kb\n    root: kb\n    schemas: [kb]\n"
    )
    assert written(project, "Text") == ["kb/inbox.md"]
    project.do("init more --layout base")
    assert written(project, "Text --store more/a/b") == ["more/a/b.md"]
    assert project.faults() == [] and ".memls.toml" not in project.snapshot()
