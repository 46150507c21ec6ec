import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import command

import wsddb
from wsddb import Document, Scope, charts

ODD = '<script>alert("&")</script>\x0b'


@pytest.fixture(scope="module")
def db(tiny_sqlite, tmp_path_factory):
    texts = {"1900": "The dog has a cat.", "1910": "The cat has a cat.", "1940": "A dog has a dog."}
    with wsddb.open(shutil.copy(tiny_sqlite, tmp_path_factory.mktemp("charts"))) as opened:
        opened.run(
            [
                Document(year + ODD, text, {"year": year, "author": ODD + year})
                for year, text in texts.items()
            ],
            "first",
        )
        yield opened


def elements(chart, name="*"):
    return ElementTree.fromstring(chart).findall(f".//{{*}}{name}")


def test_every_chart_keeps_text_as_text_and_links_its_marks(db):
    def link(row):
        return f'/find?q={row[2]}&x="'

    for draw, listing, marks in (
        (charts.counts_chart, db.senses("dog", by="author", total=True), 3),
        (charts.counts_chart, db.senses("dog", by=["year", "author"]), 2),
        (charts.strip_chart, db.dispersion("dog"), 3),
        (charts.collocates_chart, db.collocates("have"), 2),
        (charts.keyness_chart, db.keyness(Scope(where=["year=1940"])), 1),
    ):
        chart = draw(listing, link)
        links = [each.get("href") for each in elements(chart, "a")]
        assert len(links) == marks
        assert set(links) <= set(map(link, listing))
        assert not elements(chart, "script") + elements(chart, "style")
        assert not any("style" in each.attrib for each in elements(chart))
        assert not elements(draw(listing), "a")
        assert len(elements(chart._repr_svg_())) == len(elements(chart)) + 1  # the background


def test_a_trend_keeps_distances_and_draws_an_absence_as_zero(db):
    chart = charts.counts_chart(db.senses(["dog", "cat"], by="year"))
    lines = [e for e in elements(chart, "path") if "L" in e.get("d") and e.get("stroke")]
    assert len({each.get("stroke-dasharray") for each in lines}) == len(lines) == 2
    points = [[list(map(float, p.split())) for p in e.get("d")[1:].split("L")] for e in lines]
    (x1, once), (x2, twice), (x3, never) = points[-1]  # the cat's
    assert x3 - x2 == pytest.approx(3 * (x2 - x1), abs=0.5)
    assert never - once == pytest.approx(once - twice, abs=0.2)
    assert never > once


def test_a_trend_has_no_band_where_two_or_three_documents_would_give_a_vast_one(db):
    def drawn(by):
        chart = charts.trend_chart(db.senses("dog", by=by, total=True))
        fills = [each.get("fill-opacity") for each in elements(chart, "path")]
        return fills.count("0.13"), fills.count("0"), "Hollow marks" in chart

    assert drawn("year") == (1, 0, False)
    assert drawn("year:25") == (1, 1, True)  # 1900 and 1910 together, and 1940 alone


def test_a_trend_stops_where_a_limit_cut_the_rows_off(db):
    chart = charts.trend_chart(db.senses("dog", by="year", total=True, limit=2))
    assert {"1900", "1910", "1940"} & {each.text for each in elements(chart, "text")} == {
        "1900",
        "1910",
    }


def test_a_chart_of_nothing_says_so(db):
    for chart in (
        charts.counts_chart(db.senses("river", by="year")),
        charts.counts_chart(db.senses("river")),
        charts.strip_chart([]),
    ):
        assert "Nothing found." in chart
    assert elements(charts.counts_chart(db.senses("river", by="year", total=True)), "path")


def test_plot_writes_svg_or_png(db):
    command("senses", "dog", "--where", "year=1940", "--plot", "strip.svg", db=db.location)
    assert "first token to the last" in Path("strip.svg").read_text("utf-8")
    command("senses", "dog", "--by", "year", "--plot", "trend.PNG", db=db.location)
    assert Path("trend.PNG").read_bytes().startswith(b"\x89PNG")
    refused = command("senses", "dog", "--plot", "trend.gif", db=db.location, status=1)
    assert ".svg or .png" in refused.stderr


def test_a_png_is_refused_rather_than_drawn_without_its_text(db, monkeypatch):
    import resvg_py

    real = resvg_py.svg_to_bytes
    monkeypatch.setattr(resvg_py, "svg_to_bytes", lambda svg: real(svg, skip_system_fonts=True))
    with pytest.raises(wsddb.DataError, match="needs a font"):
        charts.bar_chart(db.senses("dog")).png()
