import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_coref import resolve
from kg_coref.languages.inflections import Entry, Inflections, write_inflections


@pytest.mark.parametrize(
    ("language", "text", "lemmas"),
    [
        ("lt", "Ūkininkai pardavė kviečius ir rūpinosi jų laikymu.", {"pardavė": "parduoti", "laikymu": "laikymas"}),
        ("en", "The bank sold the knives.", {"sold": "sell", "knives": "knife"}),
        ("es", "Los jueces dijeron que no.", {"jueces": "juez", "dijeron": "decir"}),
        ("pt", "Os cidadãos fizeram as eleições.", {"fizeram": "fazer", "eleições": "eleição"}),
        ("ru", "Жильцы шли мимо окон с котятами.", {"Жильцы": "жилец", "окон": "окно", "котятами": "котенок"}),
        ("pl", "Mieszkańcy wzięli psy do kościołów.", {"wzięli": "wziąć", "psy": "pies", "kościołów": "kościół"}),
    ],
)
def test_irregular_words_get_their_lemmas(language, text, lemmas):
    tokens = resolve(text, language).resolution.analysis.tokens
    assert {token.text: token.lemma for token in tokens if token.text in lemmas} == lemmas


words = st.text("abšя", min_size=1, max_size=6)
entries = st.builds(Entry, words, st.sampled_from(["NOUN", "VERB"]), st.booleans())


@given(st.lists(st.tuples(entries, st.sets(words, max_size=6)), max_size=8), words)
def test_a_form_has_the_entries_that_list_it_and_no_others(tmp_path_factory, lexemes, other):
    write_inflections(lexemes, path := tmp_path_factory.mktemp("trie") / "inflections.trie")
    listed = Inflections(path)
    for form in {other}.union(*(forms for _, forms in lexemes)):
        assert set(listed.entries(form)) == {entry for entry, forms in lexemes if form in forms}
