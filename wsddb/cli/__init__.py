"""The command line: parse, call the library, print. The one place that catches errors."""

import gc
import os
import signal
import sys

import typer

from wsddb.cli import asking, fields, managing, running, searching, serving, teaching
from wsddb.cli.arguments import Commands, refuse_stray_url
from wsddb.cli.output import say
from wsddb.collector import collect_rarely
from wsddb.errors import WsddbError, without_passwords
from wsddb.version import VERSION

app = typer.Typer(
    help="Turn English text into a SQL database of WordNet senses.\n\n"
    'Start with: wsddb run --text "The bank refused my loan."',
    cls=Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # a traceback's variables could show a password
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _panel, _commands in {
    "Disambiguate": (running.run, running.report, running.resume, running.adopt, running.explain),
    "Ask": (
        searching.lookup,
        searching.senses,
        searching.find,
        searching.collocates,
        searching.keyness,
        fields.field,
        asking.diff,
        asking.sql,
    ),
    "Correct and teach": (
        teaching.review,
        teaching.correct,
        teaching.rule,
        teaching.define,
        teaching.learn,
        teaching.allow,
    ),
    "Browse": (serving.serve,),
    "Check": (running.eval, running.papers),
    "Manage": (managing.load, managing.list_, managing.delete, managing.grant, managing.copy),
}.items():
    for _command in _commands:
        app.command(_command.__name__.rstrip("_"), rich_help_panel=_panel)(_command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"wsddb {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    pass


def execute(arguments: list[str]) -> int:
    """Carry out one command, and return its exit status."""
    try:
        refuse_stray_url(arguments)
        # Left to read them itself, Typer expands $NAME, %NAME%, ~ and * in every argument on
        # Windows, also in texts, queries and sense keys.
        app(arguments, "wsddb")
    except WsddbError as error:
        for line in error.with_advice().split("\n"):
            say(f"wsddb: {line}")
        return 1
    except SystemExit as ended:
        return int(ended.code or 0)
    return 0


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's idle threads spin
    collect_rarely()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop workers, as Ctrl-C does
    sys.stdout.reconfigure(encoding="utf-8", newline="", errors="replace")  # type: ignore[union-attr]
    try:
        sys.exit(execute(sys.argv[1:]))
    except OSError as error:  # such as a full disk under the output
        say(without_passwords(f"wsddb: {error.filename or 'the output'}: {error.strerror}."))
        os._exit(1)  # exiting normally would try to write the output again
    finally:
        gc.freeze()  # exit without visiting every object
