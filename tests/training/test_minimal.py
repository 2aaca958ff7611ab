from kg_coref.training.minimal import in_news_convention

TOKENS = [  # form, part of speech, head, relation
    *(("The", "DET", 2, "det"), ("prime", "ADJ", 2, "amod"), ("minister", "NOUN", 3, "nsubj")),
    *(("met", "VERB", -1, "root"), ("mayor", "NOUN", 3, "obj"), ("Lind", "PROPN", 4, "flat")),
    *(("She's", "PRON", 7, "nsubj"), ("glad", "ADJ", -1, "root")),
    *(
        ("The", "DET", 10, "det"),
        ("old", "ADJ", 10, "amod"),
        ("man", "NOUN", 11, "nsubj"),
        ("left", "VERB", -1, "root"),
    ),
]


def record(clusters):
    forms, upos, heads, deprels = map(list, zip(*TOKENS, strict=True))
    starts = [len(" ".join([*forms[:at], ""])) for at in range(len(forms))]
    return {
        "lang": "en",
        "text": " ".join(forms),
        "words": [[start, start + len(form)] for start, form in zip(starts, forms, strict=True)],
        "feats": ["Person=3" * (tag == "PRON") for tag in upos],
        "names": [[5, 6, "PER"]],
    } | {"upos": upos, "heads": heads, "deprels": deprels, "clusters": clusters}


def test_phrases_shrink_to_their_heads_names_and_fixed_terms():
    found = in_news_convention(record([[[0, 3], [8, 11]], [[4, 6], [6, 7]], [[5, 6]]]))
    spans = [[(found["words"][a][0], found["words"][b - 1][1]) for a, b, _ in chain] for chain in found["clusters"]]
    assert [[found["text"][a:b] for a, b in chain] for chain in spans] == [["prime minister", "man"], ["Lind", "She"]]


def test_a_document_whose_pronouns_are_unmarked_is_left_out():
    assert in_news_convention(record([[[0, 3], [8, 11]]])) is None
