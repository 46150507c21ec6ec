"""Commands that run a method, or show and judge what one found."""

import hashlib
import textwrap
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from wsddb.cli import options as o
from wsddb.cli.destination import refuse_to_overwrite
from wsddb.cli.output import opened, progress, show, write
from wsddb.database import DEFAULT_METHOD, Database
from wsddb.documents import Document
from wsddb.errors import InputError, SkippedFilesError
from wsddb.formats.reading import FORMATS, Reading
from wsddb.records import Candidate, Listing, Run, Scope
from wsddb.reports.listings import printable
from wsddb.settings import METHODS, require_confidences

_SHORT_TEXT = 200  # words
_READING = "Reading files"


def run(
    context: Context,
    paths: Annotated[
        list[str] | None, Argument(help="Files and folders, or - for standard input.")
    ] = None,
    text: Annotated[str | None, Option("--text", "-t", help="A text given directly.")] = None,
    corpus: Annotated[
        str | None, Option(metavar="NAME", help="The corpus to add to. By default, your own.")
    ] = None,
    new: Annotated[
        bool, Option("--new", help="Skip documents that this method has done before.")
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
    method: o.MethodName = DEFAULT_METHOD,
    depth: o.Depth = None,
    relations: o.Relations = None,
    levels: o.Levels = None,
    segment: o.Segment = None,
    paragraphs: o.Paragraphs = False,
    no_filter: o.NoFilter = False,
    window: o.Window = None,
    encoder: o.EncoderName = None,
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
    chosen, scope = o.chosen_method(context.params), Scope(min_confidence=min_confidence)
    if min_confidence is not None:
        require_confidences(method)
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


def report(
    context: Context,
    run: Annotated[int | None, Argument(help="By default, your latest.")] = None,
    format: o.ReportFormat = None,
    output: o.Output = None,
    top: o.Top = 1,
    verdicts: Annotated[
        bool, Option("--verdicts", help="One sense for each word in each text.")
    ] = False,
    document: o.InDocument = None,
    where: o.Where = None,
    min_confidence: o.MinConfidence = None,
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
        _report(database, found, o.chosen_scope(context.params), format, top, verdicts)


def resume(
    run: Annotated[int | None, Argument(help="By default, your latest unfinished one.")] = None,
    jobs: o.Jobs = 1,
    scheduler: o.Scheduler = None,
    db: o.Db = None,
) -> None:
    """Finish an interrupted run. The files are not needed again."""
    with opened(db) as database:
        _summarise(database.resume(run, jobs=jobs, scheduler=scheduler))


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
        columns = ["document"] * (run.documents > 1) + ["start", "text", "lemma", "pos", "synset"]
        columns += ["confidence" if METHODS[run.method].trained else "score"]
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


def explain(
    context: Context,
    word: Annotated[str, Argument(help="A word, for its first occurrence, or a character offset.")],
    text: Annotated[
        str | None, Option("--text", "-t", help="Explain this text, without storing it.")
    ] = None,
    picture: Annotated[
        Path | None, Option(metavar="FILE.svg", help="graph: draw the word's part of the DAG.")
    ] = None,
    format: o.Format = "table",
    output: o.Output = None,
    run: Annotated[
        int | None, Option(metavar="ID", help="By default your latest, or the document's.")
    ] = None,
    document: o.InDocument = None,
    corpus: o.InCorpus = None,
    method: Annotated[
        str | None, Option("--method", "-m", metavar="NAME", help="The method for --text.")
    ] = None,
    db: o.Db = None,
) -> None:
    """Show why a word got its sense: the candidates, their scores and the evidence.

    Example: wsddb explain bank --text "We sat on the bank of the river."
    """
    if method and text is None:
        raise InputError("A stored run keeps its own method. Choose it with --run, or give --text.")
    with opened(db) as database:
        if text is None:
            found = database.explain(o.word_or_offset(word), o.chosen_scope(context.params))
        else:
            found = database.explain_text(text, o.word_or_offset(word), method or DEFAULT_METHOD)
    if picture:
        if found.picture is None:
            raise InputError("Only a word that graph placed below a root has a picture.")
        picture.write_text(found.picture, "utf-8")
    if format != "table":
        show(Listing(Candidate._fields, lambda: found.candidates), format)
        return
    described = found.word
    outcome = f"no sense ({described.reason})" if described.reason else found.candidates[0].sense
    if described.confidence is not None:
        outcome += f", confidence {described.confidence}"
    lines = [
        f"{' '.join(described.text.split())} ({described.document}, offset "
        f"{described.start}), by {found.method}: {outcome}",
        textwrap.shorten(found.sentence, 400),
    ]
    for each in found.candidates:
        lines += ["", f"{each.score:<9g} {each.sense}: {each.gloss}"]
        lines += [" " * 10 + line for line in each.evidence.splitlines()]
    write(printable(line) + "\n" for line in lines)


def eval(
    context: Context,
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
    thresholds: Annotated[
        bool, Option("--thresholds", help="Show precision against coverage, by confidence.")
    ] = False,
    format: o.Format = "table",
    output: o.Output = None,
    method: o.MethodName = DEFAULT_METHOD,
    depth: o.Depth = None,
    relations: o.Relations = None,
    levels: o.Levels = None,
    segment: o.Segment = None,
    paragraphs: o.Paragraphs = False,
    no_filter: o.NoFilter = False,
    window: o.Window = None,
    encoder: o.EncoderName = None,
    db: o.Db = None,
) -> None:
    """Score a method or a stored run against gold senses, beside the first-sense baseline.

    Example: wsddb eval ALL.data.xml --method lesk
    """
    refuse_to_overwrite(*gold or [], key)
    if bool(gold) == corrections:
        raise InputError("Give either gold files or --corrections.")
    with opened(db) as database:
        found = database.evaluate(
            gold or None, o.chosen_method(context.params), run=run, key=key, corpus=corpus
        )
    show(found.thresholds if thresholds else found.accuracy, format)


def papers(
    source: o.Source = None, format: o.Format = "table", output: o.Output = None, db: o.Db = None
) -> None:
    """Repeat the two papers' experiments on SemCor, beside their published figures."""
    with opened(db) as database:
        show(database.papers(source), format)
