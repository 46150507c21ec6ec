import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

PACKAGE = Path(__file__).parent.parent / "wsddb"

# A part of the package imports only from itself and from the rows below its own.
LAYERS = [
    "__main__",
    "cli",
    "web",
    "__init__ spacy_component",
    "database",
    "browsing",
    "teacher",
    "questions",
    "evaluation reports",
    "searches",
    "runs load",
    "teaching",
    "methods",
    "analysis",
    "semcor tagger",
    "text",
    "formats wordnet",
    "db",
    "counting settings records",
    "relations filters",
    "arrays batching documents errors collector progress version",
]
ROW = {name: row for row, names in enumerate(LAYERS) for name in names.split()}


def imports():
    """Each module's imports from the package, also those inside functions."""
    files = {
        ".".join(file.relative_to(PACKAGE).with_suffix("").parts): file
        for file in PACKAGE.rglob("*.py")
    }
    found = {}
    for module, file in files.items():
        named = [
            (getattr(node, "module", None) or alias.name, alias.name)
            for node in ast.walk(ast.parse(file.read_text("utf-8")))
            if isinstance(node, ast.Import | ast.ImportFrom)
            for alias in node.names
        ]
        found[module] = {
            next(
                each[6:]
                for each in (f"{source}.{name}", source, f"{source}.__init__")
                if each[6:] in files
            )
            for source, name in named
            if source.split(".")[0] == "wsddb"
        }
    return found


def test_imports_run_one_way():
    for module, imported in imports().items():
        here = module.split(".")[0]
        for there in {each.split(".")[0] for each in imported} - {here}:
            assert ROW[there] > ROW[here], f"{module} imports {there}"
    assert len(list(graphlib.TopologicalSorter(imports()).static_order())) > 50  # raises on a cycle


def test_a_run_imports_nothing_heavy_and_a_search_not_even_numpy(make_database):
    script = f"""
import sys, wsddb, wsddb.cli
db = wsddb.open({make_database("sqlite", "tiny")!r})
list(db.senses("bank.n.01"))
assert "numpy" not in sys.modules
db.run(wsddb.Document("a", "The bank."))
heavy = "nltk alembic torch pandas psycopg distributed jinja2".split()
print(*sys.modules.keys() & heavy)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"


def test_no_error_of_the_library_speaks_of_the_command_line_except_as_advice():
    """The served pages show an error's message, and never its second argument."""
    for file in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            raised = isinstance(node, ast.Call) and ast.unparse(node.func).endswith("Error")
            if raised and node.args and file.parent.name != "cli":
                message = ast.unparse(node.args[0])
                assert not re.search(r"(?<![\w-])--[a-z]|[:`] ?wsddb [a-z]", message), file
