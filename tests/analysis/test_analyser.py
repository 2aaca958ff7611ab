import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_coref import InputError, UsageError, read, resolve, resolve_all, to_record
from kg_coref.analysis.analyser import MAX_SENTENCE_TOKENS
from kg_coref.analysis.trees import best_tree
from kg_coref.languages.wording import unaccented
from kg_coref.reading.layout import paragraph_starts
from tests.support import ROOT, article, entity_of, resolved


def sentences(text, language="lt"):
    found = {}
    for token in resolve(text, language).resolution.analysis.tokens:
        found.setdefault(token.sentence, []).append(token.text)
    return list(found.values())


@given(st.integers(1, 30), st.integers(0, 10_000))
def test_any_scores_give_one_tree_without_cycles(size, seed):
    heads = best_tree(np.random.default_rng(seed).normal(size=(size, size)) * 5)
    [root] = [word for word, head in enumerate(heads) if word == head]
    for word in range(size):
        for _ in range(size):
            word = heads[word]
        assert word == root


@pytest.mark.parametrize("text", ["", " \n\t"])
def test_empty_text_has_no_entities(text):
    assert resolved(text, None)["entities"] == []


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n"])
def test_a_headline_ends_its_sentence_and_its_name(gap):
    text = f"Į sostinę atvyko Ona Butkutė{gap}Jonas Rimkus ją pasitiko stotyje."
    assert sentences(text)[0] == ["Į", "sostinę", "atvyko", "Ona", "Butkutė"]
    assert entity_of(resolved(text, "lt"), "Rimkus")["label"] == "Jonas Rimkus"


def test_hard_wrapped_lines_are_one_paragraph():
    text = (
        "The council met on Monday and heard a long report that was written by Maria Ortega and by Tom Hale last year."
    )
    assert [paragraph_starts(textwrap.fill(text, width)) for width in (30, 40, 70)] == [[], [], []]


@pytest.mark.parametrize("spoil", [str.upper, unaccented])
def test_capitals_and_bare_letters_keep_the_names_and_their_pronouns(spoil):
    text = "Vakar į Kauną atvyko ekonomistė Rasa Petraitė. Ji sakė, kad kainos šiemet kils."
    record = resolved(spoil(text), "lt")
    person = entity_of(record, spoil("Rasa"))
    assert (unaccented(person["label"]), person["type"]) == ("Rasa Petraite", "Person")
    assert entity_of(record, spoil("Ji")) is person


def test_a_list_with_no_full_stop_is_cut_into_sentences():
    assert max(map(len, sentences("obuolys kriaušė slyva " * 200))) <= MAX_SENTENCE_TOKENS


@given(
    st.text(st.sampled_from([*"aąŠЖё .,\n\"„“-–'’(0\u0301\u200b\u00ad\x07🎉İß"]), max_size=60),
    st.sampled_from(["lt", "en", "ru"]),
)
def test_tokens_cover_any_text_and_mentions_lie_in_it(text, language):
    resolution = resolve(text, language).resolution
    text = resolution.document.text
    invisible = dict.fromkeys((0xAD, 0x200B))
    covered = "".join(text[t.start : t.end] for t in resolution.analysis.tokens)
    assert covered.translate(invisible) == "".join(text.split()).translate(invisible)
    assert all(0 <= mention.start < mention.end <= len(text) for mention in resolution.mentions)


@pytest.mark.parametrize("resolver", ["hybrid", "model"])
def test_a_name_joins_its_chain_from_far_back(resolver):
    filler = "Kauno meras atidarė tiltą, kuris jungia du krantus. Jis padėkojo Vilniaus statybininkams. " * 70
    record = resolved(
        f"Kalbėjo Žygimantas Barzdaitis. {filler}Atsisveikino Žygimantas Barzdaitis.", "lt", None, resolver
    )
    assert entity_of(record, "Barzdaitis") is entity_of(record, "Barzdaitis#2")


def test_results_do_not_depend_on_workers_or_neighbours():
    documents = list(read(ROOT / "examples"))
    together = [to_record(result) for result in resolve_all(documents, jobs=2)]
    assert together == [to_record(result) for document in documents for result in resolve_all([document], jobs=2)]


def test_a_convention_gives_that_corpus_s_spans():
    text = "El presidente de la empresa, Luis Mora, dijo que su fábrica cerrará."
    [annotation] = resolve_all([article("a", text, "es")], convention="ancora")
    mentions = entity_of(to_record(annotation), "su")["mentions"]
    assert text[mentions[0]["start"] : mentions[0]["end"]].startswith("El presidente de la empresa")


def test_an_unknown_convention_or_model_is_refused(tmp_path):
    with pytest.raises(UsageError, match="convention"):
        list(resolve_all([article("a", "Labas.")], convention="pad"))
    with pytest.raises(InputError, match="not an exported model"):
        list(resolve_all([article("a", "Labas.")], model=tmp_path))
