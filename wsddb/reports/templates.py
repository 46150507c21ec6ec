"""The templates of the HTML report and the DAG's picture."""

from jinja2 import Environment, PackageLoader, StrictUndefined, Template


def template(name: str) -> Template:
    """Every value is escaped, so users' text stays text."""
    loader = PackageLoader("wsddb.reports", "pages")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined).get_template(name)
