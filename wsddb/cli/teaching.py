"""Commands that correct a corpus and teach it."""

import re
from typing import Annotated

from typer import Argument, Option

from wsddb.cli import shared_options as o
from wsddb.cli.output import confirm, opened, progress, show, write
from wsddb.errors import InputError
from wsddb.records import Scope


@o.scoped(without="min_confidence uncorrected")
def review(
    scope: Scope,
    word: Annotated[
        str | None, Argument(help="Varied lines of this word, to learn it from.")
    ] = None,
    words: Annotated[
        bool, Option("--words", help="List the words that probably hold the most errors.")
    ] = False,
    sample: Annotated[
        int | None,
        Option(min=1, metavar="N", help="A random sample of the word, to measure its accuracy on."),
    ] = None,
    seed: Annotated[int, Option(metavar="S", help="Another seed gives another sample.")] = 0,
    limit: Annotated[
        int | None,
        Option("--limit", "-n", min=1, max=2**31 - 1, metavar="N", help="How many rows."),
    ] = None,
    format: o.SheetFormat = None,
    output: o.Output = None,
    db: o.Db = None,
) -> None:
    """Find what to fix: a sheet of the least confident lines or of one word's, or a list of words.

    Example: wsddb review share --corpus news --output share.xlsx

    Fill in its 'correction' column, then run: wsddb correct --file share.xlsx
    """
    if words and (word or sample):
        raise InputError("--words lists all words. Leave it out to review one.")
    with opened(db) as database:
        if words:
            show(database.review_words(scope, limit=limit), format or "table")
        else:
            doubts = database.review(scope, word=word, limit=limit, sample=sample, seed=seed)
            show(doubts, format or "csv", ["document", "start", "sense", "confidence", "sentence"])


def correct(
    document: Annotated[str | None, Argument(help="The document's name.")] = None,
    word: Annotated[
        str | None,
        Argument(help="The word's offset, a span as in 4:16, or if it occurs once the word."),
    ] = None,
    sense: Annotated[
        str | None,
        Argument(help="As in bank.n.02; a key, offset or sense number; 'ok', 'name' or 'none'."),
    ] = None,
    file: Annotated[
        str | None, Option(metavar="SHEET", help="An edited CSV or XLSX file from review or find.")
    ] = None,
    note: Annotated[str | None, Option(help="Why.")] = None,
    corpus: Annotated[
        str | None, Option(metavar="NAME", help="Needed if several corpora have the document.")
    ] = None,
    db: o.Db = None,
) -> None:
    """Record the right sense of a word. What the method said is kept.

    Example: wsddb correct notes.txt 4 bank.n.01
    """
    with opened(db) as database:
        if file and not document:
            progress.note(f"New corrections stored: {database.correct_from(file):,}.")
        elif document and word and sense and not file:
            span = re.fullmatch(r"(\d{1,10}):(\d{1,10})", word)
            place = (int(span[1]), int(span[2])) if span else o.word_or_offset(word)
            database.correct(document, place, sense, corpus=corpus, note=note)
            progress.note("The correction is stored.")
        else:
            raise InputError("Give either DOCUMENT WORD SENSE or --file.")


def rule(
    word: Annotated[
        str | None, Argument(help="A word, a phrase, or one of a word's senses.")
    ] = None,
    sense: Annotated[
        str | None, Argument(help="What it is here: a sense, 'name' or 'none'.")
    ] = None,
    corpus: o.Corpus = None,
    near: Annotated[
        str | None, Option(metavar="WORD", help="Only in sentences with this word.")
    ] = None,
    where: Annotated[
        list[str] | None,
        Option(metavar="CONDITION", help="Only this metadata or section. May be repeated."),
    ] = None,
    pos: Annotated[
        str | None,
        Option(
            "--pos",
            metavar="POS",
            help="Only where the word was read as n, v, a or r; or any. By default, the sense's.",
        ),
    ] = None,
    export: Annotated[
        bool, Option("--export", help="Print the corpus's rules and learned words as JSON.")
    ] = False,
    file: Annotated[
        str | None, Option(metavar="JSON", help="Add rules that were exported.")
    ] = None,
    db: o.Db = None,
) -> None:
    """Say what a word is throughout a corpus, now and in later runs.

    Example: wsddb rule share share.n.02 --corpus news
    """
    if bool(word and sense) + export + bool(file) != 1 or (word and not sense):
        raise InputError("Give either WORD SENSE, --export or --file.")
    with opened(db) as database:
        if word and sense:
            made = database.rule(word, sense, corpus=corpus, near=near, where=where or (), pos=pos)
            progress.note(f"Rule {made.id}: {made.says}. Words that it decides: {made.words:,}.")
        elif file:
            from wsddb.formats.decoding import read_text

            try:
                added = database.load_rules(read_text(file), corpus)
            except InputError as error:
                raise InputError(f"{file}: {error}", error.advice) from None
            progress.note(f"New rules: {added:,}.")
        else:
            write([database.export_rules(corpus)])


def define(
    words: Annotated[list[str], Argument(help="The word or phrase, and any synonyms.")],
    gloss: Annotated[str, Option(metavar="TEXT", help="What it means.")],
    kind_of: Annotated[str, Option(metavar="SENSE", help="The sense that it is a kind of.")],
    pos: Annotated[
        str | None, Option("--pos", metavar="POS", help="n, v, a or r, which must be that sense's.")
    ] = None,
    db: o.Db = None,
) -> None:
    """Add a sense that WordNet lacks, and print its name.

    Example: wsddb define player --gloss "a device that plays recordings" --kind-of
    electronic_equipment.n.01
    """
    with opened(db) as database:
        write([f"{database.define_sense(words, gloss, kind_of, pos=pos).sense}\n"])


def learn(
    word: Annotated[str, Argument(help="A word of which some lines are corrected or confirmed.")],
    corpus: o.Corpus = None,
    yes: o.Yes = False,
    format: o.Format = "table",
    output: o.Output = None,
    db: o.Db = None,
) -> None:
    """Learn a word from its corrections, and relabel its other uses, now and in later runs.

    Example: wsddb learn share --corpus news
    """
    with opened(db) as database:
        lesson = database.learn(word, corpus=corpus)
        show(lesson.changes, format, ["before", "after", "occurrences", "example"])
        progress.note(
            f"Of {lesson.uses:,} other uses, {lesson.changed:,} would change. On the "
            f"{lesson.lines:,} judged lines, each left out in turn, the accuracy goes from "
            f"{lesson.accuracy_before:g}% to {lesson.accuracy_after:g}%."
        )
        if not lesson.accuracy_before:
            progress.note(
                "No judged line confirms the method, so this takes it to be wrong nearly always. "
                "If it is not, mark some right lines 'ok' first."
            )
        confirm("Apply it?", yes)
        id = database.learn(word, corpus=corpus, apply=True).rule
    progress.note(f"Learned as rule {id}. To undo it, run: wsddb delete rule {id}")


def allow(
    role: Annotated[str, Argument(help="A member of the PostgreSQL database.")],
    corpus: o.Corpus = None,
    revoke: Annotated[
        bool, Option("--revoke", help="Take the leave back. Their rules stay.")
    ] = False,
    db: o.Db = None,
) -> None:
    """Let a colleague make rules and learn words in your corpus.

    Example: wsddb allow ben --corpus news
    """
    with opened(db) as database:
        database.allow(role, corpus, allowed=not revoke)
    progress.note(f"{role} may {'no longer' if revoke else 'now'} make rules there.")
