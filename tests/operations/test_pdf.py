import pytest

from support.stores import WIKI

pytest.importorskip("pypdf")


FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "code": "Courier"}


def line(text, y, size=12, font="plain", x=10):
    return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET\n"


def pdf(text):
    return pdf_of(line(text, 50))


def pdf_of(*pages):
    fonts = " ".join(f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} >>" for key, name in FONTS.items())
    numbers = range(4, 4 + 2 * len(pages), 2)
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{' '.join(f'{number} 0 R' for number in numbers)}] /Count {len(pages)} >>",
        "<< /Title (Bulkheads) /Author (Ada) >>",
    ]
    for number, stream in zip(numbers, pages, strict=True):
        page = f"/Parent 2 0 R /MediaBox [0 0 600 800] /Contents {number + 1} 0 R /Resources << /Font << {fonts} >> >>"
        objects += [f"<< /Type /Page {page} >>", f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream"]
    size = len(objects) + 1
    body, table = "%PDF-1.4\n", f"xref\n0 {size}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{table}trailer\n<< /Size {size} /Root 1 0 R /Info 3 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"


def test_a_pdf_gives_its_text_title_and_author(project):
    project.write(WIKI | {"in.pdf": pdf("A bulkhead confines a failure.")}).do("ingest in.pdf --topic net")
    raw = project.read("llmmem/raw/net/bulkheads.md")
    assert raw.startswith("# Bulkheads\n\n> Source: Ada\n") and raw.endswith("\n\nA bulkhead confines a failure.\n")
    assert project.faults() == []


@pytest.mark.parametrize(("content", "cause"), [(pdf(""), "OCR"), (pdf("Cut")[:90], "not a readable PDF")])
def test_a_scan_and_a_damaged_file_are_refused(project, content, cause):
    assert cause in project.write(WIKI | {"in.pdf": content}).refused("ingest in.pdf")


def test_a_pdf_keeps_its_headings_paragraphs_and_code(project):
    first = [
        line("Bulkheads", 760, 24),
        line("Purpose", 720, 16),
        line("A bulkhead confines a failure to one com-", 700),
        line("partment, so that the others stay dry and well-", 686),
        line("kept.", 672),
        line("Each compartment has a pump of its own, and a", 644),
    ]
    second = [
        line("valve that the <b>mate</b> closes by hand.", 760),
        line("Testing", 730, font="bold"),
        line("for pump in pumps:", 700, font="code"),
        line("pump.run", 686, font="code", x=36),
    ]
    third = [line("# is the sign for a sealed door on the plan.", 760)]
    pages = ["".join(page) + line(f"Page {number}", 20) for number, page in enumerate((first, second, third), 1)]
    said = project.write(WIKI | {"in.pdf": pdf_of(*pages, "")}).do("ingest in.pdf --topic net").out
    raw = project.read("llmmem/raw/net/bulkheads.md")
    assert raw.split("\n\n")[2:] == [
        "## Purpose",
        "A bulkhead confines a failure to one compartment, so that the others stay dry and well-kept.",
        r"Each compartment has a pump of its own, and a valve that the \<b>mate\</b> closes by hand.",
        "### Testing",
        "```\nfor pump in pumps:\n    pump.run\n```",
        "\\# is the sign for a sealed door on the plan.\n",
    ]
    assert "1 page without text" in said and "3 lines of running heads" in said


@pytest.mark.parametrize(("key", "credit"), [("/Author", "Ada"), ("/Editor", "Bulkheads")])
def test_a_wiki_that_credits_authors_gets_no_file_name_in_their_place(project, key, credit):
    for name in ("kilns", "clay"):
        header = f"> Sources: Ida, 2026-11-01\n> Raw: [{name}](../../raw/pots/{name}.md)"
        project.write({f"raw/pots/{name}.md": f"# {name}\n\n> Source: https://example.org/{name}\n\nText.\n"})
        project.write({f"wiki/pots/{name}.md": f"# {name}\n\n{header}\n\nAbout {name}.\n"})
    project.write({"wiki/index.md": "# Index\n", "wiki/log.md": "# Log\n"})
    project.write({"paper.pdf": pdf("One failure sinks no ship.").replace("/Author", key)})
    project.do("ingest paper.pdf --topic pots")
    assert f"> Sources: {credit}\n" in project.read("wiki/pots/bulkheads.md")
