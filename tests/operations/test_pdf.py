import pytest

from support.stores import WIKI

pytest.importorskip("pypdf")


def pdf(text):
    stream = f"BT /F1 12 Tf 10 50 Td ({text}) Tj ET"
    font = "<< /Font << /F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 300 99] /Contents 4 0 R /Resources {font} >>",
        f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        "<< /Title (Bulkheads) /Author (Ada) >>",
    ]
    body, table = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{table}trailer\n<< /Size 6 /Root 1 0 R /Info 5 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"


def test_a_pdf_gives_its_text_title_and_author(project):
    project.write(WIKI | {"in.pdf": pdf("A bulkhead confines a failure.")}).do("ingest in.pdf --topic net")
    raw = project.read("llmmem/raw/net/bulkheads.md")
    assert raw.startswith("# Bulkheads\n\n> Source: Ada\n") and raw.endswith("\n\nA bulkhead confines a failure.\n")
    assert project.faults() == []


@pytest.mark.parametrize(("content", "cause"), [(pdf(""), "OCR"), (pdf("Cut")[:90], "not a readable PDF")])
def test_a_scan_and_a_damaged_file_are_refused(project, content, cause):
    assert cause in project.write(WIKI | {"in.pdf": content}).refused("ingest in.pdf")
