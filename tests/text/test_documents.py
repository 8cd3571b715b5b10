"""Replies that were saved as documents are read within limits, and other files are named."""

import io
import subprocess
import zipfile

import openpyxl
import pypdf
import pytest

import memport
from memport.text import documents
from tests.helpers import COMMAND, run, sample, texts, write

DOCUMENTS = ["reply-docx", "reply-xlsx", "reply-pdf", "reply-rtf", "reply-html"]


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def docx(paragraphs, prologue=""):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    body = "".join(f'<w:p><w:r><w:t xml:space="preserve">{p}</w:t></w:r></w:p>' for p in paragraphs)
    xml = f'{prologue}<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
    return zipped({"word/document.xml": xml})


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document_is_known_by_its_content_wherever_it_comes_from(name):
    data = sample(name).read_bytes()
    for source in (write("download", data), data, zipped({"a.bin": data})):
        assert texts(source) == texts(sample(name))


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_snapshot_of_a_document_reads_back(name, home):
    run("backup", sample(name), "-o", home / "snapshots")
    [snapshot] = [path for path in (home / "snapshots").iterdir() if path.name[0].isdecimal()]
    assert texts(snapshot) == texts(sample(name))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n", "an image"),
        (b"\0\0\0\x18ftypheic", "a photo"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", ".doc"),
        (b"\x1f\x8b\x08\0", "a compressed file"),
        (b"bplist00", "Safari web archive"),
        (zipped({"ppt/presentation.xml": ""}), "PowerPoint"),
        (zipped({"META-INF/manifest.xml": "", "content.xml": ""}), "OpenDocument"),
        (zipped({"Index/Document.iwa": ""}), "Pages"),
        (b"%PDF-1.7\n\xff\xfe", "a PDF that is damaged"),
        (zipped({"word/document.xml": "<w:"}), "a Word document that is damaged"),
        (zipped({"xl/workbook.xml": ""}), "an Excel workbook that is damaged"),
        (docx(["&a;"], '<!DOCTYPE d [<!ENTITY a "b">]>'), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_by_their_real_name(content, cause):
    refusal = run("list", write("memories.txt", content), status=1).err
    assert cause in refusal
    assert "encoding" not in refusal


@pytest.mark.parametrize(("password", "cause"), [(None, "no text"), ("secret", "password")])
def test_a_pdf_that_gives_no_text_says_why(password, cause):
    writer = pypdf.PdfWriter()
    writer.add_blank_page(100, 100)
    if password:
        writer.encrypt(password)
    writer.write("a.pdf")
    assert cause in run("list", "a.pdf", status=1).err


def test_a_document_that_unpacks_to_too_much_is_refused():
    bomb = docx(["a" * documents.PART_BYTES])
    assert len(bomb) < 100_000
    assert "over the limit of 16 MiB" in run("list", write("a.docx", bomb), status=1).err


def test_a_word_document_keeps_its_wording_and_its_indents():
    said = texts(docx(["[2026-01-02] - Writes *a_b* &amp; c", "  and d", "[unknown] - Sails"]))
    assert said == ["Writes *a_b* & c\n\nand d", "Sails"]


def test_a_workbook_with_a_title_serial_dates_and_a_sheet_of_remarks():
    book = openpyxl.Workbook()
    for row in (["My export"], [], ["Date", "Memory"], [46036, "Sails | rows\nin June"]):
        book.active.append(row)
    book.create_sheet("About").append(["Exported from ChatGPT"])
    book.save("a.xlsx")
    [entry] = memport.read("a.xlsx").entries
    assert (entry.text, entry.saved) == ("Sails | rows\nin June", "2026-01-14")


def test_plain_text_loads_none_of_the_libraries_for_documents():
    command = [COMMAND[0], "-X", "importtime", *COMMAND[1:], "list", write("a.txt", "- Sails")]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    libraries = ("bs4", "mammoth", "markdownify", "openpyxl", "pypdf", "striprtf")
    assert [name for name in libraries if name in loaded] == []


PAGE = """<!DOCTYPE html><html><head><style>a{}</style></head><body><nav>Tax forms</nav>
<div data-message-author-role="user"><p>List my memories.</p><ul><li>Be exact</li></ul></div>
<div data-message-author-role="assistant"><p>Sure:</p><button>Copy</button><table>
<tr><th>Date</th><th>Memory</th></tr><tr><td>2026-01-02</td><td>Helix | Vim &amp; ed</td></tr>
</table></div><script>let secret</script></body></html>"""


def test_of_a_saved_chat_page_only_the_reply_counts_and_the_rest_is_reported():
    assert texts(write("chat.html", PAGE)) == ["Helix | Vim & ed"]
    kept = "\n".join(texts("chat.html", keep_skipped=True))
    assert [part for part in ("Tax forms", "Be exact", "Copy") if part not in kept] == []


def test_a_page_saved_as_one_file():
    head = 'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
    assert texts(write("a.mhtml", f"{head}Content-Type: text/html\n\n{PAGE}\n--b--\n")) == [
        "Helix | Vim & ed"
    ]
