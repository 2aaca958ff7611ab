import gzip
import json
import unicodedata

import pytest

from kg_coref import Document, InputError, read, resolve
from kg_coref.reading.dates import parse_date
from kg_coref.reading.preparing import MAX_CHARACTERS, prepare
from tests.support import ROOT, day

TEXTS = {
    "lt": "Bibliotekininkė Eglė Šarkauskaitė šeštadienį atidarė naują skaityklą.\nJi džiaugėsi.",
    "ru": "Инженер Игорь Соловцов проверил каждую турбину.\nОн не нашёл неисправностей.",
    "pl": "Przedsiębiorca podpisał umowę.\nZapowiedział, że kupi więcej.",
}


@pytest.mark.parametrize(
    ("language", "encoding"),
    [("lt", "utf-8-sig"), ("lt", "utf-16"), ("lt", "cp1257"), ("ru", "cp1251"), ("pl", "cp1250")],
)
def test_a_text_file_as_people_save_it(tmp_path, language, encoding):
    (tmp_path / "a.txt").write_bytes(TEXTS[language].replace("\n", "\r\n").encode(encoding))
    assert [document.text for document in read(tmp_path, language)] == [TEXTS[language]]


def test_decomposed_letters_are_composed():
    assert prepare(Document("a", unicodedata.normalize("NFD", TEXTS["lt"]))).text == TEXTS["lt"]


def test_each_bad_line_is_named_and_the_rest_are_read(tmp_path):
    lines = [
        b'{"id": 1, "text": "a"}',
        b"{",
        b"[]",
        b'{"id": "x"}',
        b'{"text": "a", "date": "soon"}',
        b'{"text": "\xff"}',
    ]
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(b"\n".join([*lines, b"", b'{"id": "last", "text": "b"}'])))
    first, *errors, last = read(tmp_path)
    assert (first.id, last.id) == ("1", "last")
    assert [f"a.jsonl.gz, line {number}" in str(error) for number, error in enumerate(errors, 2)] == [True] * 5


def test_files_that_cannot_be_read_are_named(tmp_path):
    for name, content in {"a.pdf": b"%PDF", "b.txt": bytes(range(256)), "c.jsonl.xz": b"not xz"}.items():
        (tmp_path / name).write_bytes(content)
    found = list(read([tmp_path, tmp_path / "missing.txt"]))
    assert [type(error) for error in found] == [InputError] * 4
    assert all(name in str(error) for name, error in zip(("a.pdf", "b.txt", "c.jsonl", "missing"), found, strict=True))


def test_namesake_files_are_two_documents(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "1.txt").write_text("Labas.")
    assert len({document.id for document in read(tmp_path)}) == 2


def test_the_language_is_detected():
    for record in map(json.loads, (ROOT / "examples" / "news.jsonl").read_text("utf-8").splitlines()):
        assert prepare(Document("a", record["text"])).language == record["language"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Die Bundesregierung hat gestern ein neues Gesetz über die Steuern beschlossen. " * 3, "'de'"),
        ("a" * (MAX_CHARACTERS + 1), "limit"),
    ],
    ids=["German", "too long"],
)
def test_what_cannot_be_analysed_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        resolve(text)


@pytest.mark.parametrize(
    "text", ["2018-11-25", "2018-11-25T23:30:00+02:00", "25.11.2018", "Sun, 25 Nov 2018 10:00:00 GMT"]
)
def test_dates(text):
    assert parse_date(text) == day("2018-11-25")


def test_an_ambiguous_date_is_refused():
    with pytest.raises(ValueError, match="05/11/2018"):
        parse_date("05/11/2018")
