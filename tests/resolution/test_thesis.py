"""Each kind of example in sections 2.1 and 3.4 of the thesis, in our own words, with its code."""

import pytest

from tests.support import entity_of, mention_of, resolved, span_of

SCHEME = [  # section 2.1, by the default resolver
    ("lt", "„Aš lieku mieste“, – tarė Mantas.", "Aš", "Mantas", "ppps"),
    ("en", "“I am staying in town,” said Martin.", "I", "Martin", "ppps"),
    ("lt", "Mantas vakar praleido treniruotę. Jis dirbo.", "Jis", "Mantas", "ppas"),
    ("lt", "Mantas dviratį pataisė pats.", "pats", "Mantas", "pras"),
    ("en", "Martin mended the bicycle himself.", "himself", "Martin", "pras"),
    ("lt", "Mantas pametė savo raktus.", "savo", "Mantas", "poas"),
    ("lt", "Mantas aplankė Petrą, kurio seniai nebuvo matęs.", "kurio", "Petrą", "peas"),
    ("en", "Martin visited Peter, whom he had not seen for years.", "whom", "Peter", "peas"),
    (
        "lt",
        "Vairuotojas atvyko pavėlavęs. Kelias buvo slidus, todėl vairuotojas važiavo lėtai.",
        "vairuotojas",
        "Vairuotojas",
        "gtis",
    ),
    ("lt", "Mantas Girdenis praleido posėdį. Girdenis sirgo.", "Girdenis#2", "Mantas", "dais"),
    ("lt", "Vytauto Didžiojo universitetas veikia Kaune. VDU turi daug studentų.", "VDU", "universitetas", "dbis"),
    ("lt", "Mantas Girdenis praleido posėdį. M. Girdenis sirgo.", "M. Girdenis", "Mantas", "dbis"),
    (
        "lt",
        "Dalia Grybauskaitė grįžo iš kelionės. Prezidentė iškart sušaukė pasitarimą.",
        "Prezidentė",
        "Grybauskaitė",
        "gfas",
    ),
    ("lt", "Chirurgas atvyko naktį. Gydytojas operavo tris valandas.", "Gydytojas", "Chirurgas", "ghas"),
    ("lt", "Rusija atmetė pasiūlymą. Kremlius paskelbė griežtą pareiškimą.", "Kremlius", "Rusija", "dmis"),
    ("lt", "Prie durų stovėjo palydovas. Vėliau padavėjas atnešė valgiaraštį.", "padavėjas", "palydovas", "gsis"),
    ("lt", "Petras pernai pasistatė namą. Ten jis augins vaikus.", "Ten", "namą", "a-is"),
    ("lt", "Mantas pastebėjo vagį. Atpažino jį iš balso.", "Atpažino", "Mantas", "eias"),
]
RULES = [  # section 3.4, by the thesis's rules alone
    ("lt", "Vakar skambino moteris, kuria pasitikėjo Jonas.", "kuria", "moteris", "peas", "A1"),
    ("lt", "Vakar skambino moteris, su kuria dirbo Jonas.", "kuria", "moteris", "peas", "A1"),
    ("pl", "Wczoraj dzwoniła kobieta, która zgubiła klucze.", "która", "kobieta", "peas", "A1"),
    ("ru", "Вчера звонила женщина, с которой работал Иван.", "которой", "женщина", "peas", "A1"),
    ("en", "A woman with whom John worked called yesterday.", "whom", "woman", "peas", "A1"),
    ("lt", "Ona Butkutė nuvažiavo į Kauną. Ji atidarė parodą.", "Ji", "Butkutė", "ppas", "A2"),
    ("pl", "Anna Wrona pojechała do Kowna. Ona otworzyła wystawę.", "Ona", "Wrona", "ppas", "A2"),
    ("ru", "Анна Соколова поехала в Каунас. Она открыла выставку.", "Она", "Соколова", "ppas", "A2"),
    ("en", "Eva Lind went to Kaunas. The day was cold. She opened a show.", "She", "Lind", "ppas", "A2"),
    ("lt", "„Kiek man žinoma, Lietuvos įmonės auga“, – teigė M. Girdenis.", "man", "Girdenis", "ppps", "A2"),
    ("ru", "«Насколько мне известно, компании в Литве растут», — сказал Игорь Орлов.", "мне", "Орлов", "ppps", "A2"),
    ("en", "She was late. Eva Lind had missed the train.", "She", "Lind", "ppps", "A2"),
    ("lt", "Jonaitis neatėjo į posėdį. Po pietų vadovė paskambino Jonaičiui.", "Jonaičiui", "Jonaitis", "dtis", "A3"),
    ("ru", "Орлов не пришёл на совещание. После обеда начальник вызвал Орлова.", "Орлова", "Орлов", "dtis", "A3"),
    (
        "pl",
        "Kowalski nie przyszedł na zebranie. Po obiedzie szef wezwał Kowalskiego.",
        "Kowalskiego",
        "Kowalski",
        "dtis",
        "A3",
    ),
    (
        "lt",
        "Atvyko Francois Hollande'as. Vėliau F. Holandas susitiko su ministrais.",
        "Holandas",
        "Hollande'as",
        "dbis",
        "A3",
    ),
    ("lt", "Rašytojas išleido naują knygą. Autorius sulaukė pagyrų.", "Autorius", "Rašytojas", "ghas", "A4"),
    ("ru", "Писатель выпустил новую книгу. Автор получил премию.", "Автор", "Писатель", "ghas", "A4"),
    ("pl", "Pisarz wydał nową książkę. Autor dostał nagrodę.", "Autor", "Pisarz", "ghas", "A4"),
    ("en", "A novelist published a new book. The author won a prize.", "author", "novelist", "ghas", "A4"),
    (
        "lt",
        "P. Rimkus tapo skyriaus vadovu. Kolegos giria savo naująjį viršininką.",
        "viršininką",
        "vadovu",
        "gsis",
        "A4",
    ),
    ("en", "P. Rimkus is now the head of the unit. Colleagues praise their new boss.", "boss", "head", "gsis", "A4"),
    ("lt", "Kuo garsėja S. Skvernelis? Prisiminkime naujojo premjero darbus.", "premjero", "Skvernelis", "gfas", "A5"),
    (
        "lt",
        "Kuo garsėja naujasis premjeras? Prisiminkime S. Skvernelio darbus.",
        "premjeras",
        "Skvernelio",
        "gfps",
        "A5",
    ),
    ("ru", "Чем известен С. Сквернялис? Вспомним дела нового премьера.", "премьера", "Сквернялис", "gfas", "A5"),
    (
        "pl",
        "Z czego słynie S. Skvernelis? Przypomnijmy dokonania nowego premiera.",
        "premiera",
        "Skvernelis",
        "gfas",
        "A5",
    ),
]
GROUPS = [
    ("hybrid", "lt", "Mantas ir Petras dirba kartu. Jie susipažino universitete.", "Jie", ["Mantas", "Petras"], "ppag"),
    ("hybrid", "en", "Martin and Peter work together. They met at university.", "They", ["Martin", "Peter"], "ppag"),
    (
        "zitkus",
        "lt",
        "Treneris laukė Manto, Petro ir Rūtos, kurie vėlavo.",
        "kurie",
        ["Manto", "Petro", "Rūtos"],
        "peag",
    ),
    (
        "zitkus",
        "ru",
        "Тренер ждал Ивана, Петра и Анну, которые опаздывали.",
        "которые",
        ["Ивана", "Петра", "Анну"],
        "peag",
    ),
    (
        "zitkus",
        "en",
        "The coach waited for Martin, Peter and Ruth, who were late.",
        "who",
        ["Martin", "Peter", "Ruth"],
        "peag",
    ),
]
PHRASES = [  # links that join no entities
    (
        "lt",
        "Petras metė darbą ir pardavė butą. Dėl to niekas nebaigė projekto.",
        "Dėl to",
        ["metė darbą", "pardavė butą"],
        "a-ig",
    ),
    (
        "en",
        "Peter quit his job and sold the flat. Due to that nobody finished the project.",
        "Due to that",
        ["quit his job", "sold the flat"],
        "a-ig",
    ),
    ("lt", "Petras parašė laišką. Rūta irgi.", "irgi", ["parašė laišką"], "a-is"),
    ("en", "Peter wrote a letter. Ruth did too.", "too", ["wrote a letter"], "a-is"),
    ("lt", "Šis derlius buvo menkas. Kitas bus geresnis.", "bus", ["derlius"], "eyas"),
    ("en", "We had a poor harvest. The next one will be better.", "one", ["harvest"], "eyas"),
    ("lt", "Petras nupirko tris bilietus. Rūta – du bilietus.", "Rūta", ["nupirko"], "evas"),
    ("en", "Peter bought three tickets. Ruth did two.", "Ruth", ["bought"], "evas"),
]


@pytest.mark.parametrize(("language", "text", "referent", "antecedent", "code"), SCHEME)
def test_each_class_of_the_scheme_gets_its_code(language, text, referent, antecedent, code):
    record = resolved(text, language, "2017-03-01")
    entity, mention = mention_of(record, referent)
    assert entity is entity_of(record, antecedent)
    assert mention["code"] == code


@pytest.mark.parametrize(("language", "text", "referent", "antecedent", "code", "rule"), RULES)
def test_each_rule_takes_its_own_words(language, text, referent, antecedent, code, rule):
    record = resolved(text, language, "2017-03-01", "zitkus")
    entity, mention = mention_of(record, referent)
    assert entity is entity_of(record, antecedent)
    assert (mention["code"], mention["by"]) == (code, rule)


@pytest.mark.parametrize(("resolver", "language", "text", "referent", "members", "code"), GROUPS)
def test_a_group_refers_to_its_members_and_merges_none(resolver, language, text, referent, members, code):
    record = resolved(text, language, None, resolver)
    group, mention = mention_of(record, referent)
    assert [record["entities"][at] for at in group["members"]] == [entity_of(record, member) for member in members]
    assert mention["code"] == code


@pytest.mark.parametrize(("language", "text", "referent", "antecedents", "code"), PHRASES)
def test_adverbs_and_gaps_point_to_phrases(language, text, referent, antecedents, code):
    record = resolved(text, language)
    [link] = record["links"]
    assert (link["start"], link["end"], link["code"]) == (*span_of(record, referent), code)
    assert [text[start:end] for start, end in link["antecedents"]] == antecedents


def test_every_pronoun_points_to_the_name_and_not_to_the_pronoun_before():
    record = resolved("Martin missed practice. He was ill, but he will bring his report.", "en")
    assert [mention["antecedents"] for mention in entity_of(record, "Martin")["mentions"][1:]] == [[[0, 6]]] * 3


def test_an_ambiguous_pronoun_takes_one_reading_as_the_scheme_allows():
    record = resolved("Martin greeted Peter, and he smiled.", "en", None, "zitkus")
    entity, mention = mention_of(record, "he")
    assert (entity["label"], mention["code"]) in [("Martin", "ppas"), ("Peter", "ppas")]


def test_the_default_resolver_gives_an_ambiguous_pronoun_to_nobody_with_confidence():
    _, mention = mention_of(resolved("Martin greeted Peter, and he smiled.", "en"), "he")
    assert mention.get("confidence", 0) < 0.75


def test_generic_nouns_are_not_linked():
    record = resolved("Vilkai yra plėšrūs žvėrys. Vilkai paprastai medžioja naktį.", "lt", None, "zitkus")
    assert entity_of(record, "Vilkai") is not entity_of(record, "Vilkai#2")


def test_a_narrower_plural_noun_points_to_the_broader_one():
    record = resolved("Rinkėjai piktinosi mokesčiais. Protestuotojai užėmė aikštę.", "lt", None, "zitkus")
    assert mention_of(record, "Protestuotojai")[1]["code"] == "ghas"


def test_a2_looks_no_further_than_two_sentences_back():
    record = resolved(
        "Eva Lind went home. It rained. The wind rose. The lights failed. She slept.", "en", None, "zitkus"
    )
    assert entity_of(record, "She") is not entity_of(record, "Lind")


def test_the_first_full_name_is_dominant():
    record = resolved("M. Girdenis atvyko. Girdenis tylėjo. Mantas Girdenis išėjo. Mantas Girdenis negrįžo.", "lt")
    assert tuple(entity_of(record, "Girdenis")["dominant"]) == span_of(record, "Mantas Girdenis")
