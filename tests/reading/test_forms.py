"""The same article in each form that people save it in."""

import base64
import csv
import datetime
import gzip
import io
import json
import shutil
import tarfile
import textwrap
import unicodedata
import zipfile
from html import escape

import docx
import openpyxl
import pytest
from playwright.sync_api import sync_playwright
from pypdf import PdfWriter

from kg_coref import InputError, read
from kg_coref.reading.preparing import prepare
from kg_coref.reading.sources import FREE_EXPANSION, MAX_NESTING
from kg_coref.reading.texts import MAX_TEXT_BYTES
from tests.support import day, run

PARAGRAPHS = [
    "Bibliotekininkė Eglė Šarkauskaitė šeštadienį atidarė naują skaityklą, kurios miestelio gyventojai laukė "
    "beveik dešimt metų ir kuriai pinigų skyrė rajono savivaldybė.",
    "Ji džiaugėsi, kad į atidarymą susirinko daugiau žmonių, nei tikėjosi; vaikai iškart užėmė visas vietas prie "
    "langų, o suaugusieji dar ilgai vaikščiojo tarp lentynų.",
]
TEXT = "\n\n".join(PARAGRAPHS)
TITLE, URL, OUTLET, AUTHOR, SECTION = "Nauja skaitykla", "https://example.org/a", "Kraštas", "Ona Butkutė", "Kultūra"
MOMENT = "2018-11-05T14:30:00+02:00"
ROW = [TITLE, URL, OUTLET, AUTHOR, SECTION, MOMENT, TEXT]
HEADINGS = ["title", "url", "source", "author", "section", "date", "text"]
LITHUANIAN = ["Antraštė", "Nuoroda", "Šaltinis", "Autorius", "Rubrika", "Data", "Tekstas"]
BODY = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
PAGE = f"""<html><head><meta charset="{{}}"><title>{TITLE}</title><link rel="canonical" href="{URL}">
<meta property="og:site_name" content="{OUTLET}"><meta name="author" content="{AUTHOR}">
<meta property="article:section" content="{SECTION}"><meta property="article:published_time" content="{MOMENT}"></head>
<body><nav><a href="/">Pradžia</a> <a href="/s">Sportas</a></nav><article>{BODY}</article>
<footer>Visos teisės saugomos</footer></body></html>"""
RSS = f"""<rss version="2.0"><channel><title>{OUTLET}</title><item><title>{TITLE}</title><link>{URL}</link>
<author>{AUTHOR}</author><category>{SECTION}</category><pubDate>Mon, 05 Nov 2018 14:30:00 +0200</pubDate>
<description>{escape(BODY)}</description></item></channel></rss>"""
ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom"><title>{OUTLET}</title><entry><title>{TITLE}</title>
<link href="{URL}"/><author><name>{AUTHOR}</name></author><category term="{SECTION}"/><published>{MOMENT}</published>
<summary>Trumpai.</summary><content type="html">{escape(BODY)}</content></entry></feed>"""


def table(*rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


def workbook(*rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


def word_file():
    file, data = docx.Document(), io.BytesIO()
    for paragraph in PARAGRAPHS:
        file.add_paragraph(paragraph)
    file.save(data)
    return data.getvalue()


def zipped(name, content):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return data.getvalue()


def tarred(name, content):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        (member := tarfile.TarInfo(name)).size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def found_in(folder, name, content, **hints):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    [found] = read(folder, **hints)
    return found if isinstance(found, InputError) else prepare(found)


TEXTS = {
    "windows.txt": TEXT.replace("\n", "\r\n").encode("cp1257"),
    "utf-16.txt": TEXT.encode("utf-16"),
    "bom.txt": TEXT.encode("utf-8-sig"),
    "decomposed.txt": unicodedata.normalize("NFD", TEXT),
    "soft-hyphens.txt": TEXT.replace("skaityklą", "skai\u00adtyk\u00adlą"),
    "wrapped.txt": "\n\n".join(textwrap.fill(paragraph, 60) for paragraph in PARAGRAPHS),
    "a.md": TEXT.replace("Eglė Šarkauskaitė", "**[Eglė](https://example.org) Šarkauskaitė**"),
    "a.docx": word_file(),
    "a.txt.gz": gzip.compress(TEXT.encode()),
    "nested.zip": zipped("2018/a.tar.gz", tarred("11/a.txt", TEXT.encode())),
}
RECORD = dict(zip(HEADINGS, ROW, strict=True))
WITH_FIELDS = {
    "a.jsonl": json.dumps(RECORD),
    "a.json": json.dumps([RECORD], indent=1),
    "api.json": json.dumps({"status": "ok", "articles": [dict(zip(LITHUANIAN, ROW, strict=True))]}, indent=1),
    "a.csv": table(HEADINGS, ROW),
    "excel.csv": table(["Archyvas"], [], LITHUANIAN, ROW, [""] * 7, delimiter=";").encode("cp1257"),
    "unicode.tsv": table(LITHUANIAN, ROW, delimiter="\t").encode("utf-16"),
    "a.xlsx": workbook(["Archyvas"], LITHUANIAN, ROW),
    "a.html": PAGE.format("utf-8"),
    "old.html": PAGE.format("windows-1257").encode("cp1257"),
    "a.rss": RSS,
    "a.atom": ATOM,
    "cms.csv": table(HEADINGS, [*ROW[:-1], "".join(f"<p>{p}</p><script>ad()</script>" for p in PARAGRAPHS)]),
    "cms.json": json.dumps(dict(zip(LITHUANIAN, [*ROW[:-1], "<br />".join(PARAGRAPHS)], strict=True))),
    "a.md": "".join(["---\n", *(f"{key}: {RECORD[key]}\n" for key in HEADINGS[:-1]), "---\n", TEXT]),
}


@pytest.mark.parametrize("name", TEXTS)
def test_the_text_is_the_same(name, tmp_path):
    found = found_in(tmp_path, name, TEXTS[name])
    assert (found.text, found.language) == (TEXT, "lt")


@pytest.mark.parametrize("name", WITH_FIELDS)
def test_the_fields_are_the_same(name, tmp_path):
    found = found_in(tmp_path, name, WITH_FIELDS[name])
    moment = datetime.datetime.combine(found.date, found.time).isoformat()
    assert [found.title, found.url, found.source, found.author, found.section, moment, found.text] == ROW


def test_windows_1251_is_told_without_a_hint(tmp_path):
    text = "Инженер Игорь Соловцов проверил каждую турбину и не нашёл неисправностей."
    assert found_in(tmp_path, "a.txt", text.encode("cp1251")).text == text


def test_utf_8_is_never_taken_for_a_code_page(tmp_path):
    text = "1\tOna\t_\t_\t_\t_\t(0) 2\tон\t_\t_\t_\t_\t_\t_\t_"
    assert "он" in found_in(tmp_path, "a.txt", text, language="ru").text


def test_a_printed_page_and_a_scanned_one(tmp_path):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        ).new_page()
        page.set_content(BODY)
        printed, picture = page.pdf(), page.screenshot()
        page.set_content(f'<img src="data:image/png;base64,{base64.b64encode(picture).decode()}" width="500">')
        scanned = page.pdf()
    assert found_in(tmp_path, "a.pdf", printed).text.splitlines() == PARAGRAPHS
    assert "is scanned" in str(found_in(tmp_path, "a.pdf", scanned))
    (locked := PdfWriter(io.BytesIO(printed))).encrypt("secret")
    locked.write(data := io.BytesIO())
    assert "password" in str(found_in(tmp_path, "a.pdf", data.getvalue()))


@pytest.mark.parametrize(
    "written",
    [
        *("2018 m. lapkričio 5 d.", "5 ноября 2018 г.", "5 listopada 2018", "5 de noviembre de 2018"),
        *("5 de novembro de 2018", "November 5, 2018", "2018.11.05", "05.11.2018", datetime.datetime(2018, 11, 5)),
    ],
)
def test_dates_as_people_write_them(written, tmp_path):
    found = found_in(tmp_path, "a.xlsx", workbook(["Data", "Tekstas"], [written, TEXT]))
    assert (found.date, found.time) == (day("2018-11-05"), None)


def test_columns_and_the_order_of_dates_by_option(tmp_path):
    (tmp_path / "a.csv").write_text(table(["Kada", "Kas"], ["05/11/2018", TEXT]), "utf-8")
    columns = ("--column", "text=Kas", "--column", "date=Kada")
    assert "--column text=" in run("resolve", tmp_path).stderr
    assert (
        "row 4: the date '05/11/2018' may have its day or its month first" in run("resolve", tmp_path, *columns).stderr
    )
    assert json.loads(run("resolve", tmp_path, *columns, "--date-order", "mdy").stdout)["date"] == "2018-05-11"


def test_fields_reach_the_graph(graph, tmp_path):
    assert not graph.ingest([found_in(tmp_path, "a.html", WITH_FIELDS["a.html"])]).errors
    values = {row["value"] for row in graph.rows("SELECT ?value { ?document a kg:Document ; ?p ?value }")}
    assert {TITLE, OUTLET, AUTHOR, SECTION, "2018-11-05", "14:30:00+02:00"} <= values


def test_the_limits_are_kept(tmp_path):
    nested = TEXT.encode()
    for _ in range(MAX_NESTING + 1):
        nested = zipped("a.zip", nested)
    assert "levels deep" in str(found_in(tmp_path, "a.zip", nested))
    assert "expands past the limit" in str(found_in(tmp_path, "a.zip", zipped("a.txt", bytes(FREE_EXPANSION + 1))))
    assert "larger than the limit" in str(found_in(tmp_path, "a.zip", zipped("a.txt", b"a" * (MAX_TEXT_BYTES + 1))))
