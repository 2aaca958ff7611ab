"""The network's pass over a document."""

import numpy as np

from kg_coref.analysis import names, trees
from kg_coref.analysis.layers import ARGMAX_LAYERS, INSIDE_TOKEN, SENTENCE_START, features_of, plain_relation
from kg_coref.analysis.lemmas import lemma_of
from kg_coref.analysis.proposals import propose
from kg_coref.analysis.runtime import Model
from kg_coref.analysis.words import Array, Words, split_words, window_input, windows
from kg_coref.document import FEATURES, Analysis, Document, Name, Proposal, Token
from kg_coref.formats.tokens import surface_words
from kg_coref.languages.inflections import inflections_of
from kg_coref.markup import Markup, Word
from kg_coref.reading.layout import paragraph_starts

MAX_SENTENCE_TOKENS = 250  # a table or list with no full stop is cut here, since parsing is quadratic
_MAX_TOKEN_WORDS = 40


def _encode(model: Model, words: Words, style: int, is_news: bool) -> list[Array]:
    """States, best tags, ranked lemma rules and name scores, a row a word.

    Windows run one at a time. Activations are quantised by tensor, so a batch would make a document's result depend
    on its neighbours.
    """
    columns: list[Array] = []
    for first, stop in windows(words, 0, len(words)):
        ids, edges = window_input(words, first, stop, style)
        [pieces] = model.run("encoder", ids=ids)
        outputs = model.run(
            "tags", pieces=pieces, edges=edges, chars=words.chars[first:stop], is_news=np.array([is_news])
        )
        if not columns:
            types = (np.float16, np.int8, np.int16, np.float32)
            columns = [np.empty((len(words), rows.shape[1]), kind) for rows, kind in zip(outputs, types, strict=True)]
        for column, rows in zip(columns, outputs, strict=True):
            column[first:stop] = rows
    return columns


def _segment(words: Words, boundary: Array, breaks: Array, name_spans: list[names.NameSpan]) -> tuple[Array, Array]:
    """Each token's first word, and its sentence number."""
    opens_token = np.append(boundary != INSIDE_TOKEN, True)
    opens_token[1:-1] |= words.spans[1:, 0] > words.spans[:-1, 1]
    marks = np.flatnonzero(words.chars[:, 0] == ord('"'))  # every kind of double quotation mark
    opens_token[[0, *marks, *(marks + 1)]] = True
    opens_sentence = boundary == SENTENCE_START
    for first, stop, _ in name_spans:
        opens_token[[first, stop]] = True
        opens_sentence[first + 1 : stop] = False
    opens_token |= _every(opens_token, _MAX_TOKEN_WORDS)
    firsts = np.flatnonzero(opens_token[:-1])
    return firsts, np.cumsum(_every((opens_sentence | breaks)[firsts], MAX_SENTENCE_TOKENS)) - 1


def _every(starts: Array, limit: int) -> Array:
    """`starts`, with more added so that no run is longer than `limit`."""
    position = np.arange(len(starts))
    marks: Array = (position - np.maximum.accumulate(position * starts)) % limit == 0
    return marks


def _word_spans(words: Words, proposals: tuple[Proposal, ...]) -> dict[tuple[int, int], float]:
    edges = np.searchsorted(words.spans[:, 0], [proposal[:2] for proposal in proposals]).tolist()
    return {(first, stop): proposal.odds for (first, stop), proposal in zip(edges, proposals, strict=True)}


def _with_given_tags(token: Token, word: Word) -> Token:
    token = token._replace(lemma=word.lemma.lower() or token.lemma)
    if not word.upos:
        return token
    features = features_of(word.feats)
    return Token(*token[:7], word.upos, *(features.get(name, "") for name in FEATURES))


def analyse(model: Model, document: Document, language: str, convention: str = "news") -> Analysis:
    text, style = document.text, model.style(convention)
    given, given_sentences = surface_words(document.markup or Markup(), text)
    words = split_words(text, model.tokenizer, (edge for word in given for edge in word[:2]))
    if not len(words):
        return Analysis(document, language, (), (), (), convention, model.digest)
    states, tags, lemma_rules, name_scores = _encode(model, words, style, convention == "news")
    breaks = np.isin(words.spans[:, 0], paragraph_starts(text))
    proposals = propose(model, words, states, np.cumsum(breaks))
    spans = names.find_names(name_scores, breaks, words, _word_spans(words, proposals) if convention == "news" else {})
    has_trees = bool(given) and all(word.head is not None for word in given)
    if given:
        starts, ends = [word.start for word in given], [word.end for word in given]
        firsts = np.searchsorted(words.spans[:, 0], starts).clip(max=len(words) - 1)
        opens_sentence = np.isin(np.arange(len(given)), [0, *given_sentences])
        sentence = np.cumsum(opens_sentence if has_trees else _every(opens_sentence, MAX_SENTENCE_TOKENS)) - 1
    else:
        firsts, sentence = _segment(words, tags[:, 0], breaks, spans)
        starts = words.spans[firsts, 0].tolist()
        ends = words.spans[np.append(firsts[1:], len(words)) - 1, 1].tolist()
    if has_trees:
        heads, relations = [word.head or 0 for word in given], [plain_relation(word.deprel) for word in given]
    else:
        heads, relations = trees.parse(model, states[firsts], sentence)
    forms = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    features = [
        np.array([value.strip("_") for value in model.values[layer]], object)[tags[firsts, column]]
        for column, layer in enumerate(ARGMAX_LAYERS)
        if layer != "boundary"
    ]
    ranked, listed = zip(forms, features[0], lemma_rules[firsts].tolist(), strict=True), inflections_of(language)
    lemmas = [lemma_of(form, upos, model.values["lemma"], rules, listed) for form, upos, rules in ranked]
    tokens = map(Token, starts, ends, forms, lemmas, sentence.tolist(), heads, relations, *features)
    return Analysis(
        document,
        language,
        tuple(map(_with_given_tags, tokens, given) if given else tokens),
        tuple(Name(int(words.spans[a, 0]), int(words.spans[b - 1, 1]), kind) for a, b, kind in spans),
        proposals,
        convention,
        model.digest,
    )
