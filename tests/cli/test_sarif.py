from support.stores import AGENT


def test_a_finding_has_what_code_scanning_needs(project):
    project.write(AGENT).append("memory/database.md", "\nSee [it](gone.md).\n")
    result = project.run("check --format sarif --select broken-link")
    (run,) = result.json["runs"]
    (found,) = run["results"]
    rule = run["tool"]["driver"]["rules"][found["ruleIndex"]]
    assert (result.status, result.json["version"], run["tool"]["driver"]["name"]) == (1, "2.1.0", "memls")
    assert (found["ruleId"], rule["id"], found["level"]) == ("broken-link", "broken-link", "error")
    assert "gone.md" in found["message"]["text"]
    assert found["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "memory/database.md", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 13, "startColumn": 10, "endLine": 13, "endColumn": 17},
    }
    for each in run["tool"]["driver"]["rules"]:
        assert each["shortDescription"]["text"] and each["help"]["text"]
        full = each["fullDescription"]["text"]
        assert full.startswith(each["shortDescription"]["text"]) and len(full) <= 1024
        assert each["defaultConfiguration"]["level"] in ("error", "warning", "note")
