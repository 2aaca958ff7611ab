"""Reading semantic bases. Several files add up: OMW's words, say, with Princeton's hypernyms."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from pyoxigraph import RdfFormat, parse

from kg_coref.errors import InputError
from kg_coref.knowledge.lexicons.lexicon import Lexicon
from kg_coref.languages import setting
from kg_coref.reading.files import cause_of
from kg_coref.reading.sources import ARCHIVE_ERRORS, Source, sources


class Wanted(NamedTuple):
    language: str
    synonym_cutoff: float = 0.75
    hypernym_cutoff: float = 1.0


def _lines(source: Source) -> Iterator[str]:
    return (line.rstrip() for line in io.TextIOWrapper(source.stream, "utf-8-sig"))


def _read_lmf(source: Source, wanted: Wanted, lexicon: Lexicon) -> None:
    """Synsets go by their interlingual index, through which wordnets share a hierarchy."""
    is_ours, senses, shared, relations = False, list[tuple[str, str]](), dict[str, str](), list[tuple[str, str]]()
    for event, node in ElementTree.iterparse(source.stream, ("start", "end")):
        if event == "start":
            is_ours = node.get("language", "").split("-")[0] == wanted.language if node.tag == "Lexicon" else is_ours
        elif node.tag == "LexicalEntry":
            if is_ours and (lemma := node.find("Lemma")) is not None and lemma.get("partOfSpeech") == "n":
                senses += [(sense.attrib["synset"], lemma.attrib["writtenForm"]) for sense in node.iter("Sense")]
            node.clear()
        elif node.tag == "Synset":
            own = node.attrib["id"]
            shared[own] = node.attrib["ili"] if re.fullmatch(r"i\d+", node.get("ili", "")) else own
            if node.get("partOfSpeech", "n") == "n":
                above = (link for link in node.iter("SynsetRelation") if link.attrib["relType"].endswith("hypernym"))
                relations += [(own, link.attrib["target"]) for link in above]
                lexicon.glosses |= {shared[own]: gloss} if is_ours and (gloss := node.findtext("Definition")) else {}
            node.clear()
    for synset, word in senses:
        lexicon.add_words(shared.get(synset, synset), [word])
    for synset, target in relations:
        lexicon.hypernyms[shared[synset]].append(shared.get(target, target))


def _read_omw(source: Source, wanted: Wanted, lexicon: Lexicon) -> None:
    header, *rows = (line.split("\t") for line in _lines(source))
    for synset, kind, *values in (row for row in rows if len(row) > 2 and row[0].endswith("-n")):
        if header[1] == setting(wanted.language, "three_letter_code") and kind.endswith("lemma"):
            lexicon.add_words(synset, values[-1:])
        elif header[1] == setting(wanted.language, "three_letter_code") and kind.endswith("def"):
            lexicon.glosses[synset] = values[-1]


def _read_princeton(source: Source, wanted: Wanted, lexicon: Lexicon) -> None:
    for line in (line for line in _lines(source) if line[:1].isdigit()):
        entry, _, gloss = line.partition(" | ")
        offset, _, _, count, *rest = entry.split()
        lexicon.hypernyms[f"{offset}-n"] += [f"{above}-n" for above in re.findall(r" @i? (\d+) n", entry)]
        if setting(wanted.language, "three_letter_code") == "eng":
            lexicon.add_words(f"{offset}-n", rest[: 2 * int(count, 16) : 2])
            lexicon.glosses[f"{offset}-n"] = gloss


def _read_contopt(source: Source, wanted: Wanted, lexicon: Lexicon) -> None:
    for line in _lines(source):
        if synset := re.fullmatch(r"(\S+) : nome : (.*)", line):
            members = re.findall(r"([^;]+)\(([\d.]+)\)", synset[2])
            lexicon.add_words(
                f"contopt:{synset[1]}", (w for w, weight in members if float(weight) >= wanted.synonym_cutoff)
            )
        elif (link := re.fullmatch(r"(\S+) HIPERONIMO_DE (\S+) : ([\d.]+)", line)) and float(
            link[3]
        ) >= wanted.hypernym_cutoff:
            lexicon.hypernyms[f"contopt:{link[2]}"].append(f"contopt:{link[1]}")


def _read_ontopt(source: Source, wanted: Wanted, lexicon: Lexicon) -> None:
    form = RdfFormat.RDF_XML if b"<rdf:RDF" in source.stream.peek() else RdfFormat.TURTLE
    triples = [
        (getattr(quad.subject, "value", ""), quad.predicate.value.rpartition("#")[2], getattr(quad.object, "value", ""))
        for quad in parse(source.stream, form, base_iri="http://ontopt.dei.uc.pt/OntoPT.owl", lenient=True)
    ]
    nouns = {subject for subject, _, value in triples if value.endswith("#NomeSynset")}
    for subject, predicate, value in (triple for triple in triples if triple[0] in nouns):
        if predicate == "formaLexical":
            lexicon.add_words(subject, [value])
        elif predicate == "hiperonimoDe":
            lexicon.hypernyms[value].append(subject)
        elif predicate == "definicao":
            lexicon.glosses[subject] = value


def _read_conceptnet(source: Source, wanted: Wanted, lexicon: Lexicon) -> None:
    """It has no synsets, so each word is one, and so is each pair of synonyms."""
    term = rf"/c/{wanted.language}/([^/\t]+)(?:/n[^\t]*)?\t"
    edge = re.compile(rf"\t/r/(IsA|Synonym)\t{term}{term}")
    for relation, first, second in (found.groups() for line in _lines(source) if (found := edge.search(line))):
        if relation == "Synonym":
            lexicon.add_words(f"conceptnet:{first}={second}", (first, second))
        else:
            lexicon.hypernyms[f"conceptnet:{first}"].append(f"conceptnet:{second}")
            for word in (first, second):
                lexicon.add_words(f"conceptnet:{word}", [word])


def _read_saved(source: Source, wanted: Wanted, lexicon: Lexicon) -> None:
    saved = json.load(source.stream)
    for synset, words in saved["words"].items() if saved["language"] == wanted.language else ():
        lexicon.words[synset] += words
    for synset, above in saved["hypernyms"].items():
        lexicon.hypernyms[synset] += above
    lexicon.glosses |= saved["glosses"]


_READERS: dict[bytes, Callable[[Source, Wanted, Lexicon], None]] = {
    rb"<LexicalResource": _read_lmf,
    rb"OntoPT": _read_ontopt,
    rb"\A\W*# [^\n]*\t[a-z]{3}\t": _read_omw,
    rb"\A/a/\[": _read_conceptnet,
    rb"(?m)^\d+ (: (nome|verbo|adj\w*|adv\w*) : |[A-Z_]+ \d+ : )": _read_contopt,
    rb"(?m)^\d{8} \d\d n [\da-f]{2} ": _read_princeton,
    rb'\A\{"language"': _read_saved,
}


def read_bases(paths: Iterable[Path], wanted: Wanted) -> Lexicon:
    """Files, folders or archives. Raises InputError for one that holds no base."""
    lexicon = Lexicon()
    for path in paths:
        is_read = False
        try:
            for source in sources(path):
                if isinstance(source, InputError):
                    raise source
                if reader := next((r for sign, r in _READERS.items() if re.search(sign, source.stream.peek())), None):
                    reader(source, wanted, lexicon)
                    is_read = True
        except (*ARCHIVE_ERRORS, ValueError, SyntaxError, LookupError) as error:
            raise InputError(str(path), cause_of(error)) from error
        if not is_read:
            raise InputError(str(path), "is not WN-LMF, OMW, Princeton WordNet, Onto.PT, CONTO.PT or ConceptNet")
    return lexicon


@lru_cache(12)
def load_bases(paths: tuple[str, ...], wanted: Wanted) -> Lexicon:
    return read_bases(map(Path, paths), wanted)
