"""Listings as pictures. Each function gives SVG text, and takes a `link` from a row to a URL."""

from wsddb.searches.charts.bars import bar_chart, collocates_chart, keyness_chart
from wsddb.searches.charts.strips import strip_chart
from wsddb.searches.charts.svg import Chart
from wsddb.searches.charts.trends import counts_chart, trend_chart

__all__ = [
    "Chart",
    "bar_chart",
    "collocates_chart",
    "counts_chart",
    "keyness_chart",
    "strip_chart",
    "trend_chart",
]
