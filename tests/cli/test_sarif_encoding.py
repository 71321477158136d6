"""What SARIF 2.1.0 asks beyond its schema: URIs, escaping, columns and rule indexes."""

from support.stores import AGENT, note


def test_a_result_is_encoded_as_the_standard_says(project):
    project.write(AGENT | {"memory/a b#é.md": note("odd", "An odd name", "😀 [[x{0}]]")})
    [run] = project.run("check --format sarif --select dangling-wikilink").json["runs"]
    [result] = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "dangling-wikilink"
    assert result["message"]["text"].startswith(r"No note matches `\[\[x{{0}}\]\]`")
    assert place["artifactLocation"]["uri"] == "memory/a%20b%23%C3%A9.md"
    assert run["columnKind"] == "unicodeCodePoints"
    assert place["region"] == {"startLine": 7, "startColumn": 5, "endLine": 7, "endColumn": 9}
