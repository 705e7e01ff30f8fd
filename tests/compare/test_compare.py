import csv
import json
import random

import numpy as np
import pytest
from lxml import etree

import cimiao
from cimiao.discovery import usage
from cimiao.discovery.phrases.uses import TAKEN
from cimiao.discovery.shortlist import table_of
from cimiao.discovery.survey import surveying
from cimiao.export.charts import Panel, draw_panels
from cimiao.lexicon.keys import Spans, locate
from cimiao.lexicon.table import Table
from cimiao.settings import Settings

OPENINGS = ["今天", "昨天", "听说", "据说", "后来", "果然", "最近", "原来", "其实", "现在", "刚才", "终于"]
SVG = {"s": "http://www.w3.org/2000/svg"}


@pytest.fixture(scope="module")
def lines(frames):
    """So many lines that use each word, and no two alike. The second choice of `side` shares none with the first."""

    def lines(side=0, **uses):
        def varied(word):
            quoted = frames(f"“{word}”")  # So that no count hangs on a model's doubts.
            every = [f"{one}，{two}{line}" for one in OPENINGS[side::2] for two in OPENINGS for line in quoted]
            return random.Random(word).sample(every, len(every))

        return [line for word, count in uses.items() for line in varied(word)[:count]]

    return lines


@pytest.fixture(scope="module")
def old(lines):
    return lines(0, 蔻莱雅=3, 薇洛妮=30, 咖啡=90, 豆浆=2)


@pytest.fixture(scope="module")
def new(lines):
    return lines(1, 蔻莱雅=40, 薇洛妮=30, 芙琳娜=12, 咖啡=10, 豆浆=30)


@pytest.fixture
def posts(lines, write):
    """Newest first. 薇洛妮 is steady, 蔻莱雅 comes in February and stays, and 芙琳娜 comes in March."""
    months = {
        "2024-03": lines(0, 芙琳娜=20, 蔻莱雅=20, 薇洛妮=20, 咖啡=60),
        "2024-02": lines(0, 蔻莱雅=24, 薇洛妮=20, 咖啡=60),
        "2024-01": lines(0, 薇洛妮=20, 咖啡=80),
    }
    dated = [(f"{month}-{28 - at % 20:02}", text) for month, texts in months.items() for at, text in enumerate(texts)]
    return write("posts.jsonl", [json.dumps({"date": date, "text": text}) for date, text in dated])


def test_new_and_rising_words_are_ranked_with_both_rates(old, new):
    trends = cimiao.compare(old, new)
    assert [(t.word, t.count, t.old_count, t.trend) for t in trends] == [
        ("蔻莱雅", 40, 3, "rising"),
        ("芙琳娜", 12, 0, "new"),
    ]
    assert trends[0].rate == pytest.approx(40e6 / len("".join(new)))
    assert trends[0].old_rate == pytest.approx(3e6 / len("".join(old)))
    assert trends[0].example in new and "蔻莱雅" in trends[0].example
    assert "period" not in trends.columns and "first_seen" not in trends.columns
    assert trends.to_polars()["word"].to_list() == ["蔻莱雅", "芙琳娜"]


def test_a_phrase_has_both_rates(lines):
    trends = cimiao.compare(lines(0, 低温慢萃冷泡乌龙=1, 咖啡=99), lines(1, 低温慢萃冷泡乌龙=30, 咖啡=70))
    assert [(trend.word, trend.count, trend.old_count) for trend in trends][:1] == [("低温慢萃冷泡乌龙", 30, 1)]


def test_options_trim_or_widen_the_list(old, new):
    def words(**options):
        return [trend.word for trend in cimiao.compare(old, new, **options)]

    assert words(top=1) == words(min_count=13) == words(min_keyness=25) == words(known=iter(["芙琳娜"])) == ["蔻莱雅"]
    assert set(words(default_dictionary=False)) - set(OPENINGS) == {"蔻莱雅", "芙琳娜", "豆浆"}


def test_a_use_needs_boundaries_at_its_ends_and_no_candidate():
    """The model proposes none of these terms: it takes each for several words, or for part of one."""
    terms = Spans.of_words(["喝咖啡", "喜欢喝咖啡", "和国"])
    none = Table().slots
    tables = {
        "user": none,
        "found": none,
        "keys": np.sort(terms.keys()),
        "slots": table_of(terms, np.full(3, TAKEN)).slots,
    }
    texts = ["我们下午喝咖啡。", "他們也喝咖啡。", "她喜欢喝咖啡。", "这是一个 共和国。"]
    with surveying(texts, [], Settings(model="modern")) as survey:
        counted = usage.count_usage(survey, tables, usage.Calendar.of(usage.dates_of(survey), "day"), False, (0, 1))
        rows = locate(tables["keys"], terms.keys())
        assert [counted.totals[name][rows].tolist() for name in ("count", "free")] == [[3, 1, 0], [2, 1, 0]]
    assert counted.sizes.tolist() == [len("".join(texts)) - 1]


def test_the_same_text_has_the_same_counts_on_both_sides(lines, new):
    diluted = new + lines(0, 红茶=300, 绿茶=300)
    trends = cimiao.compare(diluted, new, default_dictionary=False, min_keyness=0)
    counts = {(trend.word, trend.count, trend.old_count) for trend in trends}
    assert counts >= {("蔻莱雅", 40, 40), ("薇洛妮", 30, 30), ("芙琳娜", 12, 12), ("豆浆", 30, 30)}
    assert not cimiao.compare(new, new, default_dictionary=False, min_keyness=0)


def test_scripts_are_one_word_and_reposts_one_witness(lines):
    [trend] = cimiao.compare(lines(0, 蔻萊雅=2, 咖啡=99), lines(1, 蔻莱雅=20, 咖啡=9) * 5)
    assert (trend.word, trend.count, trend.old_count) == ("蔻莱雅", 20, 2)


def test_one_dated_corpus_is_compared_by_period(posts):
    trends = cimiao.compare(posts, by="month")
    assert [(t.period, t.word, t.count, t.old_count, t.first_seen) for t in trends] == [
        ("2024-03", "芙琳娜", 20, 0, "2024-03-09"),
        ("2024-02", "蔻莱雅", 24, 0, "2024-02-09"),
    ]
    assert trends[1].citation == f"{posts}, line 121"
    assert trends.timeline.periods == ["2024-01", "2024-02", "2024-03"]
    assert trends.timeline.counts["蔻莱雅"].tolist() == [0, 24, 20]  # March's lines are February's too.
    assert len(cimiao.compare(posts, by="month", top=1, min_keyness=0)) == 2
    assert cimiao.compare(posts).timeline.unit == "week"


def test_an_old_corpus_is_the_past_of_the_first_period(posts, lines):
    trends = cimiao.compare(lines(1, 咖啡=200, 芙琳娜=1), posts, by="month")
    assert {(t.period, t.word, t.old_count, t.first_seen) for t in trends} >= {
        ("2024-01", "薇洛妮", 0, "2024-01-09"),
        ("2024-03", "芙琳娜", 1, ""),
    }
    assert trends.timeline.periods == ["old", "2024-01", "2024-02", "2024-03"]


def test_two_dated_corpora_give_first_seen_dates_even_from_reposts(posts, write, lines):
    early = [{"date": "2023-12-05", "text": text} for text in lines(1, 咖啡=200, 蔻莱雅=1)]
    early += [early[-1] | {"date": "2023-11-30"}]
    trends = cimiao.compare(write("early.jsonl", list(map(json.dumps, early))), posts)
    assert {t.word: (t.old_count, t.first_seen) for t in trends} == {
        "蔻莱雅": (1, "2023-11-30"),
        "薇洛妮": (0, "2024-01-09"),
        "芙琳娜": (0, "2024-03-09"),
    }


def test_a_large_dated_corpus_may_hold_no_terms(write, tmp_path):
    posts = [json.dumps({"year": 2020 + n % 2, "text": f"post number {n}"}) for n in range(200)]
    trends = cimiao.compare(write("a.jsonl", posts), text_field="text", shard_size=1000, work_dir=tmp_path)
    assert not trends and trends.why_empty == "the text has no Chinese characters"


def test_undated_records_are_left_out_with_a_message(posts, lines, caplog):
    trends = cimiao.compare([posts, *lines(1, 芙琳娜=7)], by="month")
    assert "Left out 7 records" in caplog.text
    assert (trends[0].word, trends[0].count, trends[0].old_count) == ("芙琳娜", 20, 0)


@pytest.mark.parametrize("by", [None, "month"])
def test_shards_and_workers_change_nothing(old, posts, tmp_path, by):
    whole = list(cimiao.compare(old, posts, by=by, model="modern"))
    for workers in (1, 3):
        options = {"model": "modern", "shard_size": 1000, "workers": workers, "work_dir": tmp_path / "work"}
        assert list(cimiao.compare(old, posts, by=by, **options)) == whole != []
    assert not [path for path in (tmp_path / "work").iterdir() if path.is_dir()]


def test_an_interrupted_run_resumes_but_not_from_the_counts_of_other_terms(old, new, tmp_path, monkeypatch):
    options = {"model": "modern", "shard_size": 1000, "workers": 1, "work_dir": tmp_path}
    expected, counted, count_terms = list(cimiao.compare(old, new, **options)), [], usage.count_terms

    def interrupt(**more):
        def progress(_, done):
            if done > 0.9:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            cimiao.compare(old, new, progress=progress, **options, **more)

    interrupt(rejected=["芙琳娜"])
    monkeypatch.setattr(usage, "count_terms", lambda *given: counted.append(count_terms(*given)))
    assert list(cimiao.compare(old, new, **options)) == expected
    shards = len(counted)
    interrupt()
    assert list(cimiao.compare(old, new, **options)) == expected
    assert len(counted) == 2 * shards


def test_progress_only_rises(old, posts):
    shares = []
    cimiao.compare(old, posts, by="month", progress=lambda _, done: shares.append(done))
    assert shares == sorted(shares) and shares[-1] == 1


def test_the_command_writes_a_list_and_a_chart(command, posts, tmp_path):
    result = command("compare", posts, "--by", "month", "--chart", "chart.svg")
    rows = list(csv.DictReader(result.stdout.splitlines(), delimiter="\t"))
    assert [(row["period"], row["word"]) for row in rows] == [("2024-03", "芙琳娜"), ("2024-02", "蔻莱雅")]
    assert "by month" in result.stderr and "found 2 new and 0 rising" in result.stderr
    [panel] = etree.parse(tmp_path / "chart.svg").xpath("//s:g[s:text='蔻莱雅']", namespaces=SVG)
    bars = [(bar.get("class"), bar[0].text) for bar in panel.xpath("s:rect", namespaces=SVG)]
    assert bars[0] == ("marked", f"2024-02: {float(rows[1]['rate']):,.0f}") and bars[1][0] == "bar"
    assert command("export", "-", "--to", "qwen", stdin=result.stdout).stdout == "芙琳娜\t20\n蔻莱雅\t24\n"


def test_a_cluster_gives_the_same_bytes(command, write, old, posts):
    pytest.importorskip("distributed")
    arguments = "compare", write("old.txt", old), posts, "--by", "month"
    result = command(*arguments, "--cluster", "local", "--workers", 2, "--work-dir", "work")
    assert result.stdout == command(*arguments).stdout and "芙琳娜" in result.stdout


def test_a_chart_keeps_text_as_text():
    name = '<script>&"\x01'
    picture = etree.fromstring(draw_panels(name, [name], [Panel(name, name, [1], [True])]))
    assert not picture.xpath("//s:script", namespaces=SVG)
    assert picture.xpath("//s:text/text()", namespaces=SVG).count('<script>&" ') == 4


def test_nothing_rising_is_explained(command, write, tmp_path):
    result = command("compare", write("a.txt", "我们喝咖啡。"), write("b.txt", "plain English"), "--chart", "c.svg")
    assert result.returncode == 0 and result.stdout.count("\n") == 1
    assert "found nothing: the text has no Chinese characters" in result.stderr
    assert "There are none" in (tmp_path / "c.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.txt", "a.txt: has no date field"),
        ("posts.jsonl a.txt --by month", "a.txt: has no date field"),
        ("posts.jsonl --by year", "posts.jsonl: all its dates fall in 2024"),
        ("years.csv --by day", "years.csv: its dates do not tell the day"),
        ("posts.jsonl --by decade", "there is no period 'decade'"),
        ("empty.txt a.txt", "empty.txt: empty"),
        ("blank.txt a.txt", "blank.txt: empty"),
        ("a.txt missing.txt", "missing.txt: no such file"),
        ("a.txt posts.jsonl -o posts.jsonl", "posts.jsonl: is also an input"),
        ("posts.jsonl --chart c.png", "c.png: a chart is written as SVG"),
        ("- -", "but not both"),
    ],
)
def test_refusals(command, write, posts, new, arguments, message):
    write("a.txt", new), write("empty.txt", ""), write("blank.txt", " \n\n")
    write("years.csv", ["year,text", f"2023,{new[0]}", f"2024,{new[1]}"])
    result = command("compare", *arguments.split())
    assert result.returncode == 1 and message in result.stderr.splitlines()[-1] and not result.stdout
