"""Commands that run a method, or show and judge what one found."""

import hashlib
import textwrap
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wsddb.cli import shared_options as o
from wsddb.cli.destination import refuse_to_overwrite
from wsddb.cli.output import opened, progress, show, write
from wsddb.database import Database
from wsddb.documents import Document
from wsddb.errors import InputError, SkippedFilesError
from wsddb.formats.file_options import FORMATS, Reading
from wsddb.records import Candidate, Listing, Run, Scope
from wsddb.reports.listings import printable
from wsddb.settings import DEFAULT_METHOD, gives_confidences, require_confidences

_SHORT_TEXT = 200  # words
_READING = "Reading files"


@o.with_method
def run(
    choice: o.MethodChoice,
    paths: Annotated[
        list[str] | None, Argument(help="Files and folders, or - for standard input.")
    ] = None,
    text: Annotated[str | None, Option("--text", "-t", help="A text given directly.")] = None,
    corpus: Annotated[
        str | None, Option(metavar="NAME", help="The corpus to add to. By default, your own.")
    ] = None,
    new: Annotated[
        bool, Option("--new", help="Only documents that searches would lack or have stale.")
    ] = False,
    target: Annotated[
        list[str] | None,
        Option(
            metavar="WORD", help="Only this word, with a verdict for each text. May be repeated."
        ),
    ] = None,
    format: o.ReportFormat = None,
    output: o.Output = None,
    top: o.Top = 1,
    min_confidence: Annotated[
        float | None,
        Option(metavar="P", help="Show only senses with at least this confidence. All are stored."),
    ] = None,
    input_format: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help=f"One of: {', '.join(FORMATS)}. By default, from each file's suffix.",
            rich_help_panel=_READING,
        ),
    ] = None,
    encoding: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="By default, whichever of UTF-8, UTF-16 and Windows-1252 fits.",
            rich_help_panel=_READING,
        ),
    ] = None,
    text_column: Annotated[
        str,
        Option(
            metavar="NAME",
            help="The column of a table, or the dotted path in JSON, that holds the text.",
            rich_help_panel=_READING,
        ),
    ] = "text",
    id_column: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The column that names each row. By default 'id', or the row's number.",
            rich_help_panel=_READING,
        ),
    ] = None,
    metadata: Annotated[
        str | None,
        Option(
            metavar="SHEET",
            help="A table with a 'file' column and others, such as author and year.",
            rich_help_panel=_READING,
        ),
    ] = None,
    name_pattern: Annotated[
        str | None,
        Option(
            metavar="PATTERN",
            help="Take metadata from file and folder names, as in {year}-{president}.txt.",
            rich_help_panel=_READING,
        ),
    ] = None,
    lines: Annotated[
        bool, Option("--lines", help="Each line is a document.", rich_help_panel=_READING)
    ] = False,
    whole_page: Annotated[
        bool,
        Option(
            "--whole-page",
            help="Also read a web page's menus, banners and teasers.",
            rich_help_panel=_READING,
        ),
    ] = False,
    jobs: o.Jobs = 1,
    scheduler: o.Scheduler = None,
    db: o.Db = None,
) -> None:
    """Find the senses in texts, and store them as a run.

    Example: wsddb run novels/ --corpus novels --metadata novels.csv
    """
    scope = Scope(min_confidence=min_confidence)
    reading = Reading(
        format=input_format,
        encoding=encoding,
        text_column=text_column,
        id_column=id_column,
        metadata=metadata,
        name_pattern=name_pattern,
        lines=lines,
        whole_page=whole_page,
    )
    refuse_to_overwrite(*paths or [], metadata)
    sources: list[str | Document] = list(paths or [])
    if text is not None:
        # Named by its content, so that one text does not count as a new version of another.
        name = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
        sources.append(Document(f"text-{name}", text))
    if not sources:
        raise InputError('Give files, folders, - for standard input, or --text "...".')
    with opened(db) as database:
        usual = DEFAULT_METHOD if choice.name else database.method_of(corpus)
        chosen = choice.or_else(usual).changed(targets=target or ())
        if min_confidence is not None:
            require_confidences(chosen.name)
        try:
            stored = database.run(
                sources,
                chosen,
                corpus=corpus,
                reading=reading,
                only_new=new,
                jobs=jobs,
                scheduler=scheduler,
            )
        except SkippedFilesError as error:
            if error.run is not None:
                _report(database, database.get_run(error.run), scope, format, top)
            raise
        _report(database, stored, scope, format, top)


@o.scoped(without="corpus run")
def report(
    scope: Scope,
    run: Annotated[int | None, Argument(help="By default, your latest.")] = None,
    format: o.ReportFormat = None,
    output: o.Output = None,
    top: o.Top = 1,
    verdicts: Annotated[
        bool, Option("--verdicts", help="One sense for each word in each text.")
    ] = False,
    db: o.Db = None,
) -> None:
    """Print a stored run.

    Example: wsddb report --output report.html
    """
    if verdicts and format in {"keys", "conllu", "html"}:
        raise InputError("Verdicts come as a table, csv, jsonl or xlsx.")
    with opened(db) as database:
        found = database.get_run(run)
        if found.status != "finished":
            progress.note(
                f"Run {found.id} is unfinished. To finish it, run: wsddb resume {found.id}"
            )
        _report(database, found, scope, format, top, verdicts)


def resume(
    run: Annotated[int | None, Argument(help="By default, your latest unfinished one.")] = None,
    jobs: o.Jobs = 1,
    scheduler: o.Scheduler = None,
    db: o.Db = None,
) -> None:
    """Finish an interrupted run. The files are not needed again."""
    with opened(db) as database:
        _summarise(database.resume(run, jobs=jobs, scheduler=scheduler))


def adopt(
    run: Annotated[int | None, Argument(help="By default, your latest.")] = None, db: o.Db = None
) -> None:
    """Make a run's method its corpus's, so that searches count it.

    Example: wsddb adopt 7
    """
    with opened(db) as database:
        found = database.adopt(run)
    progress.note(f"The corpus '{found.corpus}' now has the method {found.method}.")


def _report(
    database: Database, run: Run, scope: Scope, format: str | None, top: int, verdicts: bool = False
) -> None:
    if format in {"keys", "conllu", "html"}:
        write(database.export(format, run, scope, top=top))
    elif verdicts or (format is None and run.targets):
        columns = ["document", "lemma", "occurrences", "score", "sense", "gloss"]
        show(database.verdicts(run, scope), format or "table", columns)
    elif format in {"csv", "jsonl", "xlsx"}:
        show(database.words(run, scope, top=top), format)
    elif format or scope.document or 0 < run.words <= _SHORT_TEXT:
        words = database.words(run, scope, top=top)
        # In a table, the reason why a word has no sense stands in for the gloss.
        glossed = Listing(
            words.columns,
            lambda: (w if w.gloss else w._replace(gloss=f"({w.reason})") for w in words),
        )
        columns = ["document"] * (run.documents > 1) + ["start", "text", "sense", "synset"]
        columns += ["confidence" if gives_confidences(run.method) else "score"]
        show(glossed, "table", columns + ["alternatives"] * (top > 1) + ["gloss"])
    else:
        _summarise(run)


def _summarise(run: Run) -> None:
    documents = f"{run.documents_done:,} document" + "s" * (run.documents_done != 1)
    words = f"{run.words:,} content words, {run.with_sense:,} with a sense"
    write([printable(f"Run {run.id} ({run.method}, corpus {run.corpus}): {documents}, {words}.\n")])
    if run.words:
        progress.note(
            f"Next: wsddb senses WORD, wsddb find SENSE, or wsddb report {run.id} -f table"
        )


@o.scoped(without="where min_confidence")
@o.with_method
def explain(
    scope: Scope,
    choice: o.MethodChoice,
    word: Annotated[str, Argument(help="A word, for its first occurrence, or a character offset.")],
    text: Annotated[
        str | None, Option("--text", "-t", help="Explain this text, without storing it.")
    ] = None,
    picture: Annotated[
        Path | None, Option(metavar="FILE.svg", help="graph: draw the word's part of the DAG.")
    ] = None,
    format: o.Format = "table",
    output: o.Output = None,
    db: o.Db = None,
) -> None:
    """Show why a word got its sense: the candidates, their scores and the evidence.

    Example: wsddb explain bank --text "We sat on the bank of the river."
    """
    if choice and text is None:
        raise InputError("A stored run keeps its own method. Choose it with --run, or give --text.")
    with opened(db) as database:
        if text is None:
            found = database.explain(o.word_or_offset(word), scope)
        else:
            found = database.explain_text(
                text, o.word_or_offset(word), choice.or_else(DEFAULT_METHOD)
            )
    if picture:
        if found.picture is None:
            raise InputError("Only a word that graph placed below a root has a picture.")
        picture.write_text(found.picture, "utf-8")
    if format != "table":
        show(Listing(Candidate._fields, lambda: found.candidates), format)
        return
    described = found.word
    outcome = f"no sense ({described.reason})" if described.reason else str(described.sense)
    if described.confidence is not None:
        outcome += f", confidence {described.confidence}"
    lines = [
        f"{' '.join(described.text.split())} ({described.document}, offset "
        f"{described.start}), by {found.method}: {outcome}",
        textwrap.shorten(found.sentence, 400),
        *found.remarks,
    ]
    for each in found.candidates:
        lines += ["", f"{each.score:<9g} {each.sense}: {each.gloss}"]
        lines += [" " * 10 + line for line in each.evidence.splitlines()]
    write(printable(line) + "\n" for line in lines)


@o.with_method
def eval(
    choice: o.MethodChoice,
    gold: Annotated[
        list[str] | None, Argument(help="*.data.xml files, or SemCor files and folders.")
    ] = None,
    key: Annotated[
        str | None,
        Option(metavar="FILE", help="The gold keys. By default, *.gold.key.txt beside each file."),
    ] = None,
    corrections: Annotated[
        bool, Option("--corrections", help="Use the stored corrections as gold.")
    ] = False,
    corpus: Annotated[
        str | None, Option(metavar="NAME", help="Only this corpus's corrections.")
    ] = None,
    run: Annotated[
        int | None, Option(metavar="ID", help="Score this stored run instead of a method.")
    ] = None,
    word: Annotated[
        str | None,
        Option("--word", metavar="WORD", help="This word's accuracy, from a judged sample of it."),
    ] = None,
    thresholds: Annotated[
        bool, Option("--thresholds", help="Show precision against coverage, by confidence.")
    ] = False,
    format: o.Format = "table",
    output: o.Output = None,
    db: o.Db = None,
) -> None:
    """Score a method or a stored run against gold senses, beside the first-sense baseline.

    Example: wsddb eval ALL.data.xml --method lesk
    """
    refuse_to_overwrite(*gold or [], key)
    if bool(gold) == (corrections or bool(word)):
        raise InputError("Give either gold files, --corrections or --word.")
    if word and (choice or run is not None or thresholds):
        raise InputError(
            "--word scores the results that count, so it takes no method, run or thresholds."
        )
    with opened(db) as database:
        if word:
            show(database.check_word(word, corpus), format)
            return
        found = database.evaluate(
            gold or None, choice.or_else(DEFAULT_METHOD), run=run, key=key, corpus=corpus
        )
    show(found.thresholds if thresholds else found.accuracy, format)


def papers(
    source: o.Source = None, format: o.Format = "table", output: o.Output = None, db: o.Db = None
) -> None:
    """Repeat the two papers' experiments on SemCor, beside their published figures."""
    with opened(db) as database:
        show(database.papers(source), format)
