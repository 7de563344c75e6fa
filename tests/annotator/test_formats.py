import csv
import io
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.corpus import Candidate, Eojeol, Sentence
from annotator.errors import GaryeoError, Problem
from annotator.formats import OUTPUT_FORMATS, CorpusFile, decoding
from annotator.notation import parse_analysis
from tests.material import (
    SAMPLES,
    analyses,
    demo_gold,
    gold_sentences,
    read,
    read_text,
    written,
)


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
@given(st.lists(gold_sentences, min_size=1, max_size=3))
def test_surfaces_and_analyses_survive_a_round_trip(format, sentences):
    assert analyses(read(written(sentences, format))) == analyses(sentences)


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("BTZZ9001.txt", "sejong"),
        ("two-column.txt", "two-column"),
        ("klue-dp.tsv", "klue"),
        ("ud-sejong-tags.conllu", "conllu"),
        ("ud-kaist-tags.conllu", "conllu"),
    ],
)
def test_samples_are_recognised_and_read_whole(name, format):
    file = CorpusFile((SAMPLES / name).read_bytes())
    # One KLUE sentence has the fault of its real file.
    sentences = list(file.texts() if format == "klue" else file.analysed())
    assert file.format == format
    assert {type(sentence) for sentence in sentences} == {Sentence}
    assert all(sentence.text.split() == sentence.surfaces for sentence in sentences)


@pytest.mark.parametrize(
    ("name", "called"),
    [
        ("9CT_9001.txt", "spoken Sejong"),
        ("BGZZ9001.txt", "treebank"),
        ("espresso.txt", "Espresso"),
        ("NXMP1900009001.json", "JSON"),
    ],
)
def test_other_formats_are_named_and_not_taken_for_raw_text(name, called):
    with pytest.raises(GaryeoError, match=called):
        CorpusFile((SAMPLES / name).read_bytes())


def test_sense_numbers_are_not_taken_for_part_of_a_morpheme():
    problems = [i for i in read((SAMPLES / "BSZZ9001.txt").read_bytes()) if isinstance(i, Problem)]
    assert "sense number" in problems[0].cause


def test_a_faulty_sejong_file_reports_its_lines_and_keeps_the_rest():
    items = read((SAMPLES / "BTZZ9002.txt").read_bytes())
    lines = (SAMPLES / "BTZZ9002.txt").read_text("utf-16").split("\n")
    problems = [item for item in items if isinstance(item, Problem)]
    assert 0 < len(problems) < len(items)
    assert all(lines[problem.line - 1].startswith("BTZZ9002-") for problem in problems)


def test_sejong_is_written_in_its_real_layout():
    content = written(demo_gold()[:1], "sejong")
    assert content.startswith(b"\xff\xfe<\0!\0")
    text = content.decode("utf-16")
    assert "\n" not in text.replace("\r\n", "")
    assert "<p>\r\nBTGY0001-00000001\t나는\t나/NP + 는/JX\r\n" in text
    assert "BTGY0001-00000004\t산\t사/VV + \u11ab/ETM\r\n" in text


def test_conllu_tokens_are_joined_into_eojeols():
    rows = [
        "# sent_id = 1",
        "1\t있다\t있\tAUX\tVX+EF\t_\t0\troot\t_\tOrigLemma=있+다|SpaceAfter=No",
        "2\t.\t.\tPUNCT\tSF\t_\t1\tpunct\t_\t_",
    ]
    assert analyses(read("\n".join(rows))) == [
        [("있다.", (("있", "VX"), ("다", "EF"), (".", "SF")))]
    ]


def test_a_sentence_with_a_bad_analysis_still_serves_as_text():
    content = (
        "## klue-dp-1\t5% 올랐다\n1\t5%\t0\tSN+SW\t2\tNP\n2\t올랐다\t오르 았 다\tVV+EP+EF\t0\tVP\n"
    )
    (problem,) = read(content)
    assert (problem.line, "differ in number" in problem.cause) == (2, True)
    assert [sentence.text for sentence in read_text(content)] == ["5% 올랐다"]


@pytest.mark.parametrize("encoding", ["cp949", "utf-16", "utf-8-sig", "utf-8"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_give_the_same_text(encoding, line_end):
    content = f"똠방 가게에 갔다{line_end}비가 왔다{line_end}".encode(encoding)
    assert [s.text for s in read_text(content)] == ["똠방 가게에 갔다", "비가 왔다"]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_two_columns_saved_by_a_spreadsheet(quoting):
    rows = [['"비,"', '"/SS + 비/NNG + ,/SP + "/SS'], ["눈", "눈/NNG"]]
    saved = io.StringIO()
    csv.writer(saved, "excel-tab", quoting=quoting).writerows(rows)
    assert read(saved.getvalue()) == read("\n".join(map("\t".join, rows)))


def test_decomposed_gold_has_the_same_analyses():
    clean = written(demo_gold()[:5])
    decomposed = read(unicodedata.normalize("NFD", clean.decode()))
    assert [e.analysis for s in decomposed for e in s.eojeols] == [
        e.analysis for s in read(clean) for e in s.eojeols
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"   ", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff\xc3", "line 1.*binary"),
    ],
)
def test_empty_and_binary_files_are_refused(content, cause):
    with pytest.raises(GaryeoError, match=cause):
        CorpusFile(content)


def test_limits_are_named(monkeypatch):
    problem, sentence = read_text("가을" * 40_000 + "\n비가 온다.")
    assert str(problem) == "line 1: an eojeol is over the limit of 500 characters"
    assert sentence.text == "비가 온다."
    monkeypatch.setattr(decoding, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(GaryeoError, match="limit of 1 MB"):
        CorpusFile(b"a" * 2**21)


def test_proposals_are_never_read_back_as_gold():
    sentence = Sentence("가", [Eojeol("가", [Candidate((("가", "NNG"),), 0.999)])])
    assert not read(written([sentence], "jsonl"))[0].eojeols[0].checked


@pytest.mark.parametrize(
    ("typed", "surface", "expected"),
    [
        ("나서/VV+었/EP", "나섰", (("나서", "VV"), ("었", "EP"))),
        ("1/SN++/SW+1/SN", "1+1", (("1", "SN"), ("+", "SW"), ("1", "SN"))),
        ("A/SL + //SP", "A/", (("A", "SL"), ("/", "SP"))),
        ("사/VV+\u11ab/ETM", "산", (("사", "VV"), ("ㄴ", "ETM"))),
    ],
)
def test_typed_analyses(typed, surface, expected):
    assert parse_analysis(typed, surface) == expected
