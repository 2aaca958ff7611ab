"""Writes each language's `inflections.trie`, from the training treebanks and three open dictionaries.

usage: inflections.py CORPORA_FOLDER HUNSPELL_FOLDER [LANGUAGE ...]

Needs `pip install pymorphy3 morfeusz2`, and Debian's hunspell-lt and hunspell-pl.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import morfeusz2
import pymorphy3
from labels import read

from kg_coref.languages import LANGUAGES
from kg_coref.languages.inflections import Entry, inflections_path, write_inflections
from kg_coref.languages.wording import plain

Lexemes = Iterator[tuple[Entry, set[str]]]
POLISH_CLASSES = {"subst": "NOUN", "adj": "ADJ"} | dict.fromkeys(
    ("fin", "praet", "inf", "impt", "imps", "pcon", "pant", "ppas", "pact"), "VERB"
)
RUSSIAN_CLASSES = {"NOUN": "NOUN", "ADJF": "ADJ", "INFN": "VERB"}
# Hunspell lists a Lithuanian verb's three stems apart. These endings lead from the other two to the infinitive.
FROM_PRESENT = "uoja>uoti auja>auti oja>oti ėja>ėti ija>yti ina>inti o>yti o>oti i>ėti ia>ti čia>sti džia>sti sta>ti"
FROM_PRESENT += " a>ti a>ėti da>sti ta>sti na>ti"
FROM_PAST = "avo>uoti avo>auti ojo>oti ėjo>ėti ijo>yti ino>inti ė>yti ė>ti o>ti tė>sti dė>sti to>sti do>sti ovė>auti"
FROM_PAST += " jo>ti vo>ti"


def attested(corpora: Path, language: str) -> Lexemes:
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for path in sorted(corpora.glob(f"{language}_*.train.jsonl.xz")):
        for record in read(path):
            for span, lemma, upos in zip(
                record["words"], record.get("lemmas", ()), record.get("upos", ()), strict=False
            ):
                form = plain(record["text"][slice(*span)])
                if lemma.isalpha() and form.isalpha():
                    counts[form, upos][plain(lemma)] += 1
    forms = defaultdict(set)
    for (form, upos), lemmas in counts.items():
        lemma = lemmas.most_common(1)[0][0]
        if upos not in ("PROPN", "X") or form != lemma:  # treebanks leave many a foreign name as it stands
            forms[Entry(lemma, upos, True)].add(form)
    yield from forms.items()


def lithuanian(hunspell: Path) -> Lexemes:
    affixes = defaultdict(list)
    for kind, *rest in filter(None, map(str.split, (hunspell / "lt_LT.aff").read_text("iso8859-13").splitlines())):
        if kind in ("SFX", "PFX") and len(rest) > 3:
            flag, dropped, added, condition = rest[:4]
            affixes[kind, flag].append(
                (dropped.strip("0"), added.strip("0"), re.compile(condition + "$" * (kind == "SFX")))
            )

    @cache
    def suffixes(flags: str, end: str) -> list[tuple[str, str]]:
        rules = (rule for flag in flags for rule in affixes["SFX", flag])
        return [(dropped, added) for dropped, added, fits in rules if fits.search(end) and end.endswith(dropped)]

    def forms(word: str, flags: str) -> set[str]:
        return {word} | {word.removesuffix(dropped) + added for dropped, added in suffixes(flags, word[-6:])}

    words = [line.partition("/")[::2] for line in (hunspell / "lt_LT.dic").read_text("iso8859-13").splitlines()]
    infinitives = {word for word, flags in words if "T" in flags}
    for word, flags in words:
        if set(flags) & set("DIMVKC"):
            yield Entry(word, "PROPN" if word[0].isupper() else "NOUN"), forms(word, flags)
        elif "B" in flags:
            yield Entry(word, "ADJ"), forms(word, flags)
        elif set(flags) & set("TEPY"):
            rules = (rule.split(">") for rule in (FROM_PRESENT if "E" in flags else FROM_PAST).split())
            guesses = [word] if "T" in flags else (word.removesuffix(a) + b for a, b in rules if word.endswith(a))
            if lemma := next((guess for guess in guesses if guess in infinitives), None):
                prefixes = {added for flag in flags for _, added, fits in affixes["PFX", flag] if fits.match(word)}
                for prefix in ["", *sorted(p for p in prefixes if p == "ne" or not p.startswith(("ne", "be", "te")))]:
                    yield Entry(prefix + lemma, "VERB"), {prefix + form for form in forms(word, flags)}
                    for noun in (prefix + form for form in forms(word, flags) if form.endswith(("imas", "ymas"))):
                        yield Entry(noun, "NOUN"), forms(noun, "D")


def polish(hunspell: Path) -> Lexemes:
    morfeusz = morfeusz2.Morfeusz(analyse=False, expand_tags=False, expand_dot=False)
    words = {line.partition("/")[0] for line in (hunspell / "pl_PL.dic").read_text("iso8859-2").splitlines()}
    for word in sorted(filter(str.isalpha, words)):
        forms = defaultdict(set)
        for form, lexeme, tag, _, usage in morfeusz.generate(word):
            kind, *features = tag.split(":")
            if tag.startswith("ger:sg:nom") and "neg" not in features:
                yield (
                    Entry(form, "NOUN"),
                    {form, *(form[:-1] + ending for ending in ("a", "u", "em", "om", "ami", "ach"))},
                )
            if kind in POLISH_CLASSES and not {"neg", "sup"} & set(features) and not re.search("arch|daw", str(usage)):
                forms["PROPN" if word[0].isupper() and kind == "subst" else POLISH_CLASSES[kind], lexeme].add(form)
        yield from ((Entry(word, upos), found) for (upos, _), found in forms.items())


def russian(_: Path) -> Lexemes:
    dictionary = pymorphy3.MorphAnalyzer().dictionary
    paradigm = cache(dictionary.build_paradigm_info)
    for word, (number, place) in dictionary.words.iteritems():
        _, tag, ending = paradigm(number)[0]
        if place or tag.POS not in RUSSIAN_CLASSES or {"Abbr", "Apro"} & tag.grammemes:
            continue
        by_sex = defaultdict(list)  # Соколова is no form of Соколов
        for prefix, own, added in paradigm(number):
            if not prefix and "Abbr" not in own:
                by_sex[bool({"Surn", "Patr"} & tag.grammemes) and "femn" in own].append(
                    word.removesuffix(ending) + added
                )
        is_name = {"Surn", "Patr", "Name", "Geox", "Orgn", "Trad"} & tag.grammemes
        for forms in by_sex.values():
            yield Entry(forms[0], "PROPN" if is_name else RUSSIAN_CLASSES[str(tag.POS)]), set(forms)


def main(corpora: str, hunspell: str, *codes: str) -> None:
    dictionaries = {"lt": lithuanian, "pl": polish, "ru": russian}
    for code in codes or LANGUAGES:
        listed = dictionaries[code](Path(hunspell)) if code in dictionaries else ()
        lexemes = [
            (entry._replace(lemma=plain(entry.lemma)), plain(" ".join(forms)).split()) for entry, forms in listed
        ]
        write_inflections([*lexemes, *attested(Path(corpora), code)], inflections_path(code))


if __name__ == "__main__":
    main(*sys.argv[1:])
