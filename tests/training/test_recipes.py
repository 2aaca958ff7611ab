from recipes.labels import LABELS, is_held_out, labelled, read
from tests.support import SHARED, needs_shared

CORPORA = SHARED / "corpora"


def test_labels_are_disjoint_spans_on_training_text_or_their_own():
    documents = [labels for path in LABELS.iterdir() for labels in read(path)]
    assert len({(labels["lang"], labels["id"]) for labels in documents}) == len(documents) > 2000
    for labels in documents:
        assert "text" in labels or labels["corpus"].endswith((".train", ".raw"))
        edges = [edge for mention in labels["mentions"] for edge in mention[:2]]
        assert edges == sorted(edges)


@needs_shared
def test_labels_fall_on_their_texts_and_share_no_line_with_a_dev_set():
    records = labelled(CORPORA)
    names = [r["text"][r["words"][first][0]] for r in records for first, _, _ in r["names"]]
    assert sum(map(str.isupper, names)) > 0.97 * len(names)
    assert 0.1 < sum(map(is_held_out, records)) / len(records) < 0.2

    def lines(documents):
        return {line for document in documents for line in document["text"].splitlines() if len(line) > 80}

    assert not lines(records) & lines(document for path in CORPORA.glob("*_news.dev.*") for document in read(path))
