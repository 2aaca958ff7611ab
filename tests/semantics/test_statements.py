import pytest

from tests.support import resolved


def statements(text, language, *kinds):
    record = resolved(text, language)

    def label(at):
        return None if at is None else record["entities"][at]["label"]

    found = [s for s in record["statements"] if s["type"] in kinds]
    return [
        s | {"subject": label(s["subject"]), "object": label(s["object"]), "text": text[s["start"] : s["end"]]}
        for s in found
    ]


def sayings(text, language):
    return [(s["subject"], s["text"]) for s in statements(text, language, "DirectQuotation", "ReportedSpeech")]


@pytest.mark.parametrize(
    ("language", "text", "speaker", "contents"),
    [
        ("lt", "„Kainos kils“, – sakė ekonomistas Mantas Girdenis.", "Mantas Girdenis", ["Kainos kils"]),
        ("lt", "„Tai nepasiteisino“, – portalui delfi.lt sakė R. Petraitė.", "R. Petraitė", ["Tai nepasiteisino"]),
        (
            "lt",
            "„Kainos kils. Algos augs lėčiau“, – BNS teigė Rasa Petraitė.",
            "Rasa Petraitė",
            ["Kainos kils. Algos augs lėčiau"],
        ),
        (
            "lt",
            "„Kainos kils, – sakė Rasa Petraitė. – Algos augs lėčiau.“",
            "Rasa Petraitė",
            ["Kainos kils", "Algos augs lėčiau."],
        ),
        ("lt", "Atvyko Mantas Girdenis. Pasak jo, kainos greitai kils.", "Mantas Girdenis", ["kainos greitai kils."]),
        ("lt", "Rasos Petraitės teigimu, kainos greitai kils.", "Rasa Petraitė", ["kainos greitai kils."]),
        ("lt", "Rasa Petraitė teigė, kad kainos greitai kils.", "Rasa Petraitė", ["kainos greitai kils"]),
        ("en", "According to Eva Lind, prices will rise soon.", "Eva Lind", ["prices will rise soon."]),
        ("en", "Prices will rise soon, Eva Lind said.", "Eva Lind", ["Prices will rise soon"]),
        (
            "en",
            "“Prices will rise,” Eva Lind told Tom Hale.\n“Nobody can stop that.”",
            "Eva Lind",
            ["Prices will rise", "Nobody can stop that."],
        ),
        ("en", "“Prices will rise,” Eva Lind said, according to Reuters.", "Eva Lind", ["Prices will rise"]),
        ("es", "«Los precios subirán», afirmó Marta Ruiz.", "Marta Ruiz", ["Los precios subirán"]),
        ("es", "Los precios subirán en mayo, según informó Marta Ruiz.", "Marta Ruiz", ["Los precios subirán en mayo"]),
        ("pt", "Segundo Inês Carvalhal, os preços vão subir.", "Inês Carvalhal", ["os preços vão subir."]),
        ("ru", "Игорь Орлов заявил: «Цены скоро вырастут».", "Игорь Орлов", ["Цены скоро вырастут"]),
        (
            "ru",
            "Выступила Анна Соколова. По её словам, цены скоро вырастут.",
            "Анна Соколова",
            ["цены скоро вырастут."],
        ),
        ("lt", "Pasak dietologės Dalios Žukaitės, kainos greitai kils.", "Dalia Žukaitė", ["kainos greitai kils."]),
        ("pl", "Zdaniem Piotra Wrony ceny wkrótce wzrosną.", "Piotr Wrona", ["ceny wkrótce wzrosną."]),
        ("pl", "Sejm przyjął ustawę, która zdaniem Anny Nowak zaszkodzi firmom.", "Anna Nowak", ["zaszkodzi firmom."]),
        ("ru", "Дума приняла закон, который, по словам Игоря Орлова, навредит всем.", "Игорь Орлов", ["навредит всем"]),
        ("en", "The mayor quit, but according to Eva Lind, the row is not over.", "Eva Lind", ["the row is not over"]),
        ("pl", "Według Anny Nowak ceny wkrótce wzrosną.", "Anna Nowak", ["ceny wkrótce wzrosną."]),
        ("pl", "– Ceny wkrótce wzrosną – powiedział Piotr Wrona.", "Piotr Wrona", ["Ceny wkrótce wzrosną"]),
    ],
)
def test_a_saying_reaches_its_speaker(language, text, speaker, contents):
    assert sayings(text, language) == [(speaker, content) for content in contents]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Eva Lind did not say that prices will rise."),
        ("en", "Eva Lind would say that prices are too high."),
        ("lt", "Rasa Petraitė nesakė, kad kainos greitai kils."),
        ("ru", "Игорь Орлов не говорил, что цены вырастут."),
        ("en", "Eva Lind wrote the novel “The Long Winter” in 2010."),
        ("en", "Eva Lind was told: “You must leave the building now.”"),
    ],
)
def test_nothing_is_put_in_the_mouth_of_someone_who_did_not_say_it(language, text):
    assert sayings(text, language) == []


@pytest.mark.parametrize(
    ("language", "text", "action"),
    [
        ("lt", "Rasa Petraitė pasirašė sutartį.", ("Rasa Petraitė", "pasirašyti", "sutartis", False)),
        ("lt", "Rasa Petraitė nepasirašė sutarties.", ("Rasa Petraitė", "nepasirašyti", "sutartis", True)),
        ("en", "Eva Lind did not sign the contract.", ("Eva Lind", "not sign", "contract", True)),
        ("en", "Eva Lind didn't sign the contract.", ("Eva Lind", "not sign", "contract", True)),
        ("en", "Tom Hale was arrested by Eva Lind.", ("Eva Lind", "arrest", "Tom Hale", False)),
        ("en", "Eva Lind refused to sign.", ("Eva Lind", "refuse sign", None, False)),
        ("es", "Marta Ruiz no firmó el contrato.", ("Marta Ruiz", "no firmar", "contrato", True)),
        ("pt", "Inês Carvalhal assinou o contrato.", ("Inês Carvalhal", "assinar", "contrato", False)),
        ("ru", "Игорь Орлов не подписал договор.", ("Игорь Орлов", "не подписать", "договор", True)),
        ("pl", "Piotr Wrona podpisał umowę.", ("Piotr Wrona", "podpisać", "umowa", False)),
    ],
)
def test_an_action_has_its_subject_object_and_negation(language, text, action):
    assert [
        (s["subject"], s["predicate"], s["object"], s["negated"]) for s in statements(text, language, "Action")
    ] == [action]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("lt", "Jei taryba pritars, Rasa Petraitė pasirašys sutartį."),
        ("lt", "Rasa Petraitė pasirašytų sutartį."),
        ("lt", "Rasa Petraitė esą paėmė kyšį."),
        ("lt", "Pasak policijos, Rasa Petraitė paėmė kyšį."),
        ("lt", "Rasa Petraitė paneigė, kad ji paėmė kyšį."),
        ("lt", "Ar Rasa Petraitė paėmė kyšį?"),
        ("en", "Tom Hale allegedly stole the money."),
        ("en", "Tom Hale stole the money, police said."),
        ("en", "Police said that Tom Hale stole the money and left the country."),
        ("en", "Tom Hale may have stolen the money."),
        ("en", "Tom Hale will sell the firm."),
        ("en", "“Tom Hale stole the money,” Eva Lind said."),
        ("es", "Marta Ruiz habría robado el dinero."),
        ("pt", "Inês Carvalhal teria roubado o dinheiro."),
        ("ru", "Игорь Орлов подписал бы договор."),
        ("ru", "По её словам, Игорь Орлов украл деньги."),
        ("pl", "Piotr Wrona podpisałby umowę."),
        ("pl", "Piotr Wrona rzekomo ukradł pieniądze."),
    ],
)
def test_a_supposed_or_reported_act_is_no_action(language, text):
    assert statements(text, language, "Action") == []


@pytest.mark.parametrize(
    ("language", "text", "role"),
    [
        ("lt", "„Swedbank“ ekonomistas M. Girdenis atvyko.", ("M. Girdenis", "ekonomistas", "Swedbank")),
        ("en", "Luis Mora, a pilot at Ryanair, smiled.", ("Luis Mora", "pilot", "Ryanair")),
        ("ru", "Мэр Казани Игорь Орлов приехал.", ("Игорь Орлов", "мэр", "Казань")),
    ],
)
def test_an_apposition_gives_a_role(language, text, role):
    assert [(s["subject"], s["predicate"], s["object"]) for s in statements(text, language, "RoleStatement")] == [role]


@pytest.mark.parametrize(
    ("language", "text", "nobody"),
    [
        (
            "es",
            "Un miembro del equipo dijo a Luis Mora de Radio Vigo, en Galicia, que el jugador había salido.",
            "Luis Mora",
        ),
        (
            "pl",
            "„Nadszedł czas na zmiany”, powiedziała — The Times. „Po wyborach rozważę swoją kandydaturę”.",
            "The Times",
        ),
        ("pt", "Chuvas fortes continuaram castigando a cidade costeira no sábado.", "chuva"),
        ("en", "“We will win the vote,” Eva Lind said, Reuters reported.", "Reuters"),
    ],
)
def test_who_hears_or_relays_is_no_speaker(language, text, nobody):
    assert nobody not in [s["subject"] for s in statements(text, language, "DirectQuotation", "ReportedSpeech")]
