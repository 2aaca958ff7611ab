"""How often a noun, verb or adjective of a dev treebank gets its lemma, from raw text.

usage: lemmas.py CORPORA_FOLDER
"""

from corpora import document, records

from kg_coref.languages.wording import plain
from kg_coref.pipeline import Network, analyse_all

TREEBANKS = ("lt_alksnis", "en_ewt", "es_ancora", "pt_bosque", "ru_taiga", "pl_lfg")


def main():
    for name in TREEBANKS:
        keys, right = records(f"{name}.dev"), []
        for key, analysis in zip(keys, analyse_all(map(document, keys), Network()), strict=True):
            found = {(token.start, token.end): token.lemma for token in analysis.tokens}
            right += [
                found.get(tuple(span)) == plain(lemma)
                for span, lemma, upos in zip(key["words"], key["lemmas"], key["upos"], strict=True)
                if upos in ("NOUN", "VERB", "ADJ") and lemma.strip("_")
            ]
        print(f"{name}: {sum(right) / len(right):.1%} of {len(right)}")


if __name__ == "__main__":
    main()
