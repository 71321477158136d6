import pytest

from memls.safety.personal import Personal, find_personal_data


@pytest.mark.parametrize(
    ("template", "value", "category"),
    [
        ("Write to §.", "ana.ruiz+work@brightmoor.co.uk", "e-mail address"),
        ("<mailto:§>", "ana@brightmoor.io", "e-mail address"),
        ("Ring §.", "+44 20 7946 0958", "phone number"),
        ("Ring §", "(415) 555-2671", "phone number"),
        ("Ring §", "415-555-2671", "phone number"),
        ("**Phone:** §", "030 2847 1936", "phone number"),
        ("Lives at §, Leeds", "48 Alder Grove Road", "street address"),
        ("Wohnt in der §.", "Lindenstraße 14a", "street address"),
    ],
)
def test_personal_data(template: str, value: str, category: str) -> None:
    start = template.index("§")
    assert find_personal_data(template.replace("§", value)) == [Personal(start, start + len(value), category)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "git@github.com:me/repo.git, deploy@build.io:/srv, ssh -p 22 ana@build.io, https://ana@build.io",
        "noreply@brightmoor.io, 12+ana@users.noreply.github.com, ana@example.com",
        "react@18.2.0, @types/node@latest, logo@2x.png",
        "2031-01-02 10:11:12 +0100, 1.22.333, 192.168.100.1000, 1766664399, +1234 -567",
        "Phone: 2031-01-02",
        "3 Google Drive folders",
    ],
)
def test_no_personal_data(text: str) -> None:
    assert find_personal_data(text) == []
