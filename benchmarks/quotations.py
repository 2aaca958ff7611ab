"""Speaker precision and recall against quotations.tsv.

A saying is right if it overlaps a labelled quotation and its speaker's chain has a mention with the labelled words. A
saying whose speaker is only an unresolved pronoun names nobody: it counts against recall, and not against precision.
"""

import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from corpora import document, records

from kg_coref import resolve_all
from kg_coref.document import Kind, StatementKind


def labels():
    found = defaultdict(list)
    for line in Path(__file__).with_name("quotations.tsv").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            language, article, *label = line.split("\t")
            found[language, int(article)] += [label] if label else []
    return found


def span(record, sentences):
    first, _, last = sentences.partition("-")
    starts = [*record["sentences"], len(record["words"])]
    return record["words"][starts[int(first)]][0], record["words"][starts[int(last or first) + 1] - 1][1]


def count(record, quotations, annotation, counts):
    resolution, found = annotation.resolution, set()
    chain_of = {mention: chain for chain in resolution.chains for mention in chain.mentions}
    for saying in annotation.statements:
        mentions = chain_of[saying.subject].mentions
        if saying.kind not in (StatementKind.QUOTATION, StatementKind.REPORT):
            continue
        if not any(resolution.mentions[at].kind in (Kind.NAME, Kind.NOUN) for at in mentions):
            continue
        words = " ".join(map(resolution.text_of, mentions))
        right = {
            at
            for at, (sentences, _, speaker) in enumerate(quotations)
            if span(record, sentences)[0] < saying.end and saying.start < span(record, sentences)[1]
            if any(part in words for part in speaker.split("|"))
        }
        found |= right
        counts.update(extracted=1, right=bool(right))
        if not right and "--errors" in sys.argv:
            print("wrong:", words[:60], "|", record["text"][saying.start : saying.end][:100])
    for at, (sentences, kind, speaker) in enumerate(quotations):
        counts.update({f"labelled {kind}": 1, f"found {kind}": at in found})
        if at not in found and "--errors" in sys.argv:
            print("missed:", speaker, "|", record["text"][slice(*span(record, sentences))][:200])


def main():
    dev, counts, wanted = cache(lambda language: records(f"{language}_news.dev")), Counter(), labels()
    articles = [dev(language)[number] for language, number in wanted]
    annotations = resolve_all(map(document, articles))
    for record, quotations, annotation in zip(articles, wanted.values(), annotations, strict=True):
        count(record, quotations, annotation, counts)
    found, labelled = (counts[f"{word} d"] + counts[f"{word} r"] for word in ("found", "labelled"))
    print(f"precision {100 * counts['right'] / counts['extracted']:.1f} of {counts['extracted']} extracted")
    print(f"recall {100 * found / labelled:.1f} of {labelled} labelled")
    for kind, name in (("d", "direct"), ("r", "reported")):
        print(f"  {name}: {counts[f'found {kind}']} of {counts[f'labelled {kind}']}")


if __name__ == "__main__":
    main()
