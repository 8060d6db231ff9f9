"""With no models listed, the text chooses among the shipped languages."""

import shutil

import pytest

from forewrite_models.ngrams.reader import SHIPPED_MODEL, Model, locate
from forewrite_models.shipped import LANGUAGES, shipped_model
from tests.models.writer import Writer

GERMAN = "Ich habe heute leider keine Zeit, weil ich noch arbeiten muss. Wir sehen uns morgen."
FINNISH = "Satama on tyyni ja laivat ovat hiljaa kun aurinko laskee meren taakse illalla."


@pytest.fixture(scope="module")
def writer():
    return Writer.with_shipped_models()


@pytest.mark.parametrize(
    ("language", "text", "word"),
    [
        ("en", "Thank you very mu", "much"),
        ("de", "Vielen Dank für Ihre Nachr", "Nachricht"),
        ("de", "Mit freundlichen Gr", "Grüßen"),
        ("fr", "Merci beaucoup pour votre rép", "réponse"),
        ("es", "Muchas grac", "gracias"),
        ("pt", "Muito obrigado pela sua aj", "ajuda"),
        ("it", "Grazie mille per la tua risp", "risposta"),
        ("nl", "Met vriendelijke gr", "groet"),
        ("pl", "Dziękuję bardzo za pom", "pomoc"),
        ("ru", "Большое спасибо за информ", "информацию"),
        ("ru", "Здравств", "Здравствуйте"),
        ("tr", "Yardımınız için çok teşek", "teşekkür"),
        ("en", f"{GERMAN}\n\nThank you very mu", "much"),
        ("de", "We can talk about it at the next meeting. Ich habe leider kei", "keine"),
    ],
)
def test_the_language_is_told_within_a_few_words(writer, language, text, word):
    assert word in writer.only(f"{text}¦").menu()[:3]
    assert writer.predictor.language == language


@pytest.mark.parametrize(
    "text",
    [
        "- Oyelaran\n- Tkachuk\n- Nakagawa\n- Vuorinen\n- Szczepan\n- Adeyemi\n\nSend the ",
        "- tahini\n- sumac\n- za'atar\n- freekeh\n- labneh\n- harissa\n- nigella\n\nSend the ",
        "We met at the café. Ciao! The ",
        "José Rodríguez de la Fuente has the ",
        "It was déjà vu, and then the ",
        "# Todo\n\n",
    ],
)
def test_names_lists_and_loans_leave_english_on(writer, text):
    assert "information" in writer.only(f"{text}informat¦", "markdown").menu()
    assert writer.predictor.language == "en"


def test_a_language_that_is_not_shipped_gets_only_its_own_words(writer):
    assert writer.only(f"{FINNISH} Ne h¦").menu() == ["hiljaa"]
    assert writer.predictor.language is None


def test_listing_models_means_only_those():
    assert "Nachricht" not in Writer(SHIPPED_MODEL).open("Vielen Dank für Ihre Nachr¦").menu()
    assert "Nachricht" in Writer(locate("de")).open("Nachr¦").menu()


def test_learned_english_does_not_crowd_into_german(build_model):
    writer = Writer.with_shipped_models()
    writer.predictor.set_learned("personal", Model(build_model("we would work with what\n" * 50)))
    assert not {"we", "would", "work", "with", "what"} & set(writer.open(f"{GERMAN} Und w¦").menu())


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("Cette armoire est belle. Il aime l'armo", "l'armoire"),
        ("Je pense que c", "c'est"),
        ("Una università grande. Parlo dell’univ", "dell’università"),
        ("Bu indirim uzun sürdü. Yeni indirim başladı. İndi", "İndirim"),
        ("Bu ıhlamur taze. Yeni ıhlamur geldi. Ihl", "Ihlamur"),
        ("Bu bilgisayar yeni. O bilgisayar eski. BİLG", "BİLGİSAYAR"),
        ("Ο κόσμος είναι μεγάλος. Αυτός ο κόσμος αλλάζει. Ο ΚΟΣ", "ΚΟΣΜΟΣ"),
        ("קראתי תנ״ך היום. יש לי תנ״ך חדש. הוא לומד תנ", "תנ״ך"),
        ("És una novel·la curta. Cada novel·la acaba. Una altra nov", "novel·la"),
        ("我们需要更多的inform", "的information"),
        ("Cette étoile brille. Chaque étoile bouge. Une etoi", "étoile"),
    ],
)
def test_words_work_as_each_language_has_them(writer, text, ending):
    assert any(line.endswith(ending) for line in writer.only(f"{text}¦").lines()[:3])


def test_german_stops_that_start_no_sentence(writer):
    assert "Oktober" in writer.only("Wir treffen uns am 3. ¦").menu()
    assert any(map(str.islower, writer.only("Es gibt hier viel Obst, z. B. ¦").menu()))


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_a_model_fits_its_budget(language):
    assert shipped_model(language).stat().st_size <= 4_000_000


def test_a_model_is_known_by_what_it_holds(tmp_path):
    copy = shutil.copy(SHIPPED_MODEL, tmp_path / "mine.db")
    menus = []
    for path in (SHIPPED_MODEL, copy):
        writer = Writer(path).open("The committee has not yet d¦")
        prediction, _ = writer.predictor.predict(writer.document, *writer.cursor)
        assert prediction.evidence.has_vectors
        menus.append(writer.predictor.suggest(writer.document, *writer.cursor))
    assert menus[0] == menus[1]
