import itertools
import json
import statistics
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import pytest

from forewrite_builder.report import charts, gathering
from forewrite_builder.tasks.budget import Budget
from tests.models.reference import generated_text

TEXTS = {"first": generated_text(1, lines=900), "second": generated_text(2, lines=300)}


@pytest.fixture
def report(run):
    def report(texts, *options):
        for name, text in texts.items():
            Path(f"{name}.txt").write_text(text, encoding="utf-8")
        names = [f"{name}.txt" for name in texts]
        return json.loads(run("report", *names, *options, "--json", "-o", "report.html"))

    return report


def counted(text, n):
    sentences = [["<s>", *line.split(), "</s>"] for line in text.split("\n") if line]
    found = (tokens[at : at + n] for tokens in sentences for at in range(len(tokens) - n + 1))
    return Counter(" ".join(ngram) for ngram in found if n > 1 or "<" not in ngram[0])


class Page(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tags, self.attributes, self.text = Counter(), set(), ""
        self.feed(Path("report.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("is_large", [False, True])
def test_figures_agree_with_plain_counting(report, monkeypatch, is_large):
    if is_large:  # as a large corpus is counted: in many parts, and not following singletons
        monkeypatch.setattr(gathering, "SMALL_CORPUS", 0)
        monkeypatch.setattr(Budget, "shard_size", lambda *_: 400)
        monkeypatch.setattr("forewrite_models.reading.input_file._READ_SIZE", 3000)
        monkeypatch.setattr(Budget, "block_size", 3000)
    found = report(TEXTS)
    views = [*found["sources"], found["total"]]
    for view, text in zip(views, [*TEXTS.values(), "\n".join(TEXTS.values())], strict=True):
        lengths = [len(line) for line in text.split("\n") if line]
        assert (view["lines"], view["words"]) == (len(lengths), len(text.split()))
        assert (view["characters"], view["longest_line"]) == (sum(lengths), max(lengths))
        quartiles = statistics.quantiles(lengths, method="inclusive")
        assert view["line_lengths"]["quartiles"] == quartiles
        assert sum(view["line_lengths"]["histogram"]) == len(lengths)
        covered = list(itertools.accumulate(count for _, count in counted(text, 1).most_common()))
        for share, words in view["coverage"].items():
            assert words == 1 + sum(100 * part < int(share) * covered[-1] for part in covered)
        for n, order in enumerate(view["orders"], start=1):
            ngrams = counted(text, n)
            having = Counter(ngrams.values())
            assert (order["total"], order["distinct"]) == (ngrams.total(), len(ngrams))
            assert order["frequency_of_frequencies"] == [having[c] for c in range(1, 101)]
            assert view["growth"]["distinct"][n - 1][-1] == len(ngrams)
            worded = [count for ngram, count in ngrams.most_common() if "<" not in ngram]
            assert [count for _, count in order["top"]] == [c for c in worded[:15] if c > is_large]
            assert all(ngrams[ngram] == count for ngram, count in order["top"])
            for left in view["min_counts"]:
                assert left["ngrams"][n - 1] == sum(c >= left["min_count"] for c in ngrams.values())


def test_growth_counts_each_ngram_in_the_batch_where_it_first_occurs(report):
    lines = [f"{letter}a {letter}b" for letter in "cdefghijkl"]
    found = report({"a": "\n".join(lines * 2), "b": "\n".join(lines[:1] * 19 + ["ca new"])})
    first, second = (source["growth"] for source in found["sources"])
    assert first["words"] == list(range(2, 41, 2))
    assert first["distinct"][1] == [3 * min(batch, 10) for batch in range(1, 21)]
    assert second["distinct"][0] == [2] * 19 + [3]
    assert found["total"]["growth"]["distinct"][1] == first["distinct"][1] + [30] * 19 + [32]


@pytest.mark.parametrize("least", [1, 2, 5])
def test_it_foretells_a_builds_ngrams_and_size(report, run, least):
    text = generated_text(3, lines=12_000, words=900) + "\nwell, shit: the end" * 9
    lefts = report({"a": text})["total"]["min_counts"]
    [left] = [left for left in lefts if left["min_count"] == least]
    run("build", "a.txt", "--min-count", least, "-o", "a.db")
    model = json.loads(run("info", "a.db", "--json"))
    assert left["ngrams"] == [model["vocabulary"], *list(model["ngrams"].values())[1:]]
    assert 1e6 * left["megabytes"] == pytest.approx(model["bytes"], rel=0.15)


def test_stopwords_are_english_ones_or_else_the_commonest(report):
    found = report({"a": "The red kite is in the old tree.\n" * 2})
    assert found["stopwords"] == "english"
    top = found["total"]["orders"][1]["top_without_stopwords"]
    assert sorted(top) == [["old tree", 2], ["red kite", 2]]
    found = report({"a": "и тихая гавань и белый парус и синее море и старый маяк и ветер"})
    assert found["stopwords"] == "commonest"
    assert {word for word, _ in found["total"]["cloud"]} >= {"гавань", "маяк"}
    assert "и" not in dict(found["total"]["cloud"])


def test_each_source_has_its_own_stopwords(report):
    german = " ".join(f"der w{a}{b}" for a in "abcdefgh" for b in "abcde") + "\n"
    finnish = "\n".join(f"on s{letter} ei k{letter}" for letter in "abcdefghijkl")
    found = report({"de": german * 9, "fi": finnish, "en": "the kite is on it"})
    assert [source["stopwords"] for source in found["sources"]] == [*["commonest"] * 2, "english"]
    for view in (found["sources"][1], found["total"]):
        assert "sa" in dict(view["cloud"])
        assert not {"on", "ei", "der"} & set(dict(view["cloud"]))
        assert not [pair for pair, _ in view["orders"][1]["top_without_stopwords"] if "ei" in pair]
    assert "The sources side by side" in Page().text


def test_top_lists_as_many_as_are_asked_for(report):
    [source] = report({"a": TEXTS["first"]}, "--top", 40)["sources"]
    assert [len(order["top"]) for order in source["orders"][1:]] == [40] * 4


def test_it_shows_what_each_cleaning_step_removed(report):
    text = "red kite\nred kite\nno\noh shit, the fox\n"
    total = report({"a": text}, "--drop-duplicates", "--line-length", "3:")["total"]
    assert total["lines_removed"] == {"line_length": 1, "duplicates": 1}
    assert total["tokens_changed"] == {"profanity": 1}
    assert "Duplicates1 line25%" in Page().text


def test_the_page_is_self_contained_and_text_stays_text(report):
    name = "a&amp;b' onload='x"
    report({name: "<script>alert(1)</script> isn't <img src=x>", "b": "red kite"})
    page = Page()
    assert name in page.text
    assert page.tags["svg"] > 3 * 6
    assert not {"script", "img", "link", "iframe"} & page.tags.keys()
    assert not {"src", "href", "onload"} & page.attributes
    assert "url(" not in page.text


@pytest.mark.parametrize("texts", [{"a": "word"}, {"a": "the"}, {"a": "shit", "b": "red kite"}])
@pytest.mark.parametrize("order", [1, 5])
def test_the_least_of_corpora_has_a_page(report, texts, order):
    assert len(report(texts, "--order", order)["total"]["orders"]) == order
    assert "What cleaning removed" in Page().text


@pytest.mark.parametrize("room", [charts.WIDE_CLOUD, charts.NARROW_CLOUD])
def test_words_of_the_cloud_do_not_overlap_or_leave_it(room):
    counted = [("w" * (1 + rank * 7 % 48), 9000 // rank) for rank in range(1, 81)]
    words = charts.cloud(counted, room)
    assert len(words) > 20
    assert all(2 * abs(word.x) + word.width < room[0] + 1 for word in words)
    for a, b in itertools.combinations(words, 2):
        assert 2 * abs(a.x - b.x) > a.width + b.width or 2 * abs(a.y - b.y) > a.size + b.size


def test_refusals_lose_nothing(refusal):
    Path("a.txt").write_text("red kite")
    assert "-o" in refusal("report", "a.txt")
    assert "is an input" in refusal("report", "a.txt", "-o", "a.txt")
    assert "no such file" in refusal("report", "b.txt", "-o", "a.html")
    assert Path("a.txt").read_text() == "red kite"
