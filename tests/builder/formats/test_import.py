import gzip
import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forewrite_builder.formats.table_counts import counts_from_tables
from forewrite_builder.formats.table_layout import NamedColumns
from forewrite_builder.formats.table_reading import TableReader
from forewrite_models.errors import ForewriteError
from forewrite_models.reading.input_file import InputFile
from tests.builder.operations.test_operations import ngrams

EXPECTED = {"red": 1203, "kite": 1200, "fox": 3, "red kite": 1200, "red fox": 3}


def imported(table, *columns):
    reader = TableReader(1, NamedColumns(*columns))
    reader.read(InputFile("table", "table", io.BytesIO(table.encode(errors="replace"))), "utf-8")
    found = ngrams(counts_from_tables(reader.written(), reader.tables()))
    return {ngram: count for ngram, count in found.items() if count}


@pytest.mark.parametrize(
    "table",
    [
        "red kite\t1200\nred fox\t3\n",
        "red kite 1200\n\nred  fox 3",
        "   1200 red kite\n      3 red fox\n",
        "1200\tred\tkite\n3\tred\tfox\n",
        "red kite,1200\nred fox,3\n,\n",
        "red kite,1200\nred fox,3\nTotal,1203\n",
        "red,kite,1200\nred,fox,3\n",
        "# from my notes\nred kite\t1200\nred fox\t3\n",
        "ngram count\nred kite 1200\nred fox 3\n",
        "Bigrams, May\n\nN-gram;Frequency\nred kite;1 200\nred fox;3,0\n",
        '"","word1","word2","n"\n"1","red","kite",1.2e+03\n"2","red","fox",3\n',
        'freq, ngram\n"1,200", "red kite"\n3.0, red fox\n',
        "n|context|word|count\n2|red|kite|1200\n2|red|fox|3\n1||fox|3\n",
        "feature,frequency,rank,group\nred_kite,1200,1,all\nred_fox,3,2,all\n",
        "ngram,count\nred kite,1000\nngram,count\nred kite,200\nred fox,3\n",
    ],
)
def test_tables_as_tools_write_them(table):
    assert imported(table) == EXPECTED


@pytest.mark.parametrize(
    ("table", "ngram", "count"),
    [
        ("red kite\tADJ NOUN\t1200\nred fox\tADJ NOUN\t3\n", ("1",), None),
        ("1999\tred\tkite\t1200\t7\n1999\tred\tfox\t3\t2\n", ("2", "3"), "4"),
        (
            "My table\nGruppe;Jahr;Anzahl\nred kite;1999;1200\nred fox;1999;3\n",
            ("gruppe",),
            "Anzahl",
        ),
        ("ngram,year,uses\nred kite,1999,1200\nred fox,1999,3\n", (), "uses"),
    ],
)
def test_options_name_the_columns(table, ngram, count):
    assert imported(table, ngram, count) == EXPECTED


def test_a_compound_is_kept_and_every_lost_row_is_counted(run):
    said = run("import", "-", "-o", "m.db", stdin="well-known 200\n's 9\nshit 3\n<unk> 4\n")
    assert "Left out 2 rows" in said
    assert "well - known\t200\n" in run("export", "m.db", "--format", "tsv")


def test_rows_that_look_like_a_header_or_a_comment_are_rows():
    assert imported("word count\t4\ntotal\t2\n")["word count"] == 4
    assert imported("word count 4\ntotal 2\n")["word count"] == 4
    assert imported("word\tcount\t4\nred\tfox\t2\n")["word count"] == 4
    assert imported("4 word count\n2 red fox\n")["word count"] == 4


def test_words_become_this_tokenisers_tokens():
    found = imported("<S> We\t2\nin 1999\t3\nisn’t it\t4\nyes ,\t5\ngo .\t6\n\" so\t7\nit 's\t8\n")
    bigrams = {ngram: count for ngram, count in found.items() if " " in ngram}
    assert bigrams == {"<s> we": 2, "in <num>": 3, "isn't it": 4, "yes ,": 5, "go </s>": 6}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("\n\\data\\\nngram 1=2\n\n\\1-grams:\n-1\ta\n", "ARPA model, which holds probabilities"),
        ("Just some prose.\nNothing more.\n", "not a table"),
        ("", "not a table"),
        ("red kite\t0.25\n", "line 1: the count '0.25' is not a whole number"),
        ("red kite\t3\nred fox\t1.000\n", "line 2: the count '1.000'"),
        ("red kite\t3\nred fox\t-1\n", "line 2: the count '-1'"),
        ("red kite\t3\nred fox\t2\nred\n", "line 3: it lacks an n-gram or a count"),
        ("red kite\tabout 3\nred fox\t2\n", "line 1: the count 'about 3'"),
        ("the\tDET\t900\nkite\tNOUN\t3\n", "parts of speech; name the words' with --column"),
        ("red kite\t1999\t12\t3\n", "several columns hold numbers"),
        ("ngram,count\nred kite,1,200\n", "line 2: it has more columns than the header"),
        ("red kite\t5000000000\n", "raise --divide"),
        ("red kite\t4000000000\nred fox\t4000000000\n", "raise --divide"),
        ("red " * 3000 + "1", "limit of 10,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_named(table, message):
    with pytest.raises(ForewriteError, match=message):
        imported(table)


def test_the_command_reads_saved_files_and_says_what_it_left_out(run):
    Path("a.csv").write_bytes("\ufeffngram,count\r\ncafé noir,3000\r\noh shit,9000".encode())
    Path("b.tsv.gz").write_bytes(gzip.compress(b"a b c d e f\t5000\nsee you soon\t2000\n"))
    said = run("import", "a.csv", "b.tsv.gz", "--divide", 1000, "-o", "m.db")
    assert "Read 4 rows.\nLeft out 2 rows" in said
    assert run("suggest", "see you ", "--model", "m.db").split()[0] == "soon"
    exported = run("export", "m.db", "--format", "tsv")
    assert "café noir\t3\n" in exported
    assert "shit" not in exported
    run("import", "a.csv", "--profanity", "none", "-o", "m.db")
    assert "oh shit\t9000\n" in run("export", "m.db", "--format", "tsv")


@pytest.mark.parametrize("table", ["ngram,count\n", "red kite\t0\n", "oh shit\t3\n", "( )\t3\n"])
def test_a_table_with_no_usable_row_makes_no_model(refusal, table):
    assert "no words" in refusal("import", "-", "-o", "m.db", stdin=table)
    assert not Path("m.db").exists()


CELLS = st.sampled_from(
    [*"ab0129 \t,;|\"'#_-.\0\r\ud800٣²", "\n", "count", "ngram", "n", "<s>", "</s>", "<unk>", "e9"]
)
ROWS = st.tuples(st.lists(CELLS, max_size=8).map("".join), st.sampled_from(["", "\t2", "\t1"]))


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(ROWS.map("".join), max_size=6).map("\n".join))
def test_fuzzed_tables_are_closed_or_refused(table):
    try:
        found = imported(table)
    except ForewriteError as error:
        assert str(error).isprintable()
        return
    counts = {tuple(ngram.split()): count for ngram, count in found.items()}
    assert all(counts[ngram[1:]] >= count for ngram, count in counts.items() if len(ngram) > 1)
