"""The review queue, rules, senses of one's own, and learning a word."""

from dataclasses import replace

from flask import render_template
from werkzeug.wrappers import Response

from wsddb.records import Doubt, Scope
from wsddb.web import downloads
from wsddb.web.site import db, done, link, number, required, text, visit
from wsddb.web.views.correcting import Place, offered, senses_of

_LARGEST_SAMPLE = 500


def _reviewed() -> Scope:
    """A threshold would hide the very lines that need a look."""
    return replace(visit().scope, min_confidence=None)


def review() -> Response | str:
    suspects = db().review_words(_reviewed())
    if downloads.wanted():
        return downloads.table(suspects)
    return render_template("review.html", suspects=list(suspects))


def queue() -> Response | str:
    word, sample = text("q"), number("sample", 0, most=_LARGEST_SAMPLE) or None
    listing = db().review(_reviewed(), word=word, sample=sample, seed=number("seed", 0))
    if downloads.wanted():
        return downloads.table(listing)
    doubts = list(listing)
    return render_template(
        "queue.html",
        word=word,
        sample=sample,
        rows=list(map(_row, doubts)),
        offered=offered([word] if word else []),
    )


def _row(doubt: Doubt) -> tuple[Doubt, Place, str, str]:
    left, _, right = doubt.sentence.partition(f"[{doubt.text}]")
    return doubt, Place.of(doubt), left, right


def rules() -> Response | str:
    listing = db().rules(visit().corpus)
    if downloads.wanted():
        return downloads.table(listing)
    word = text("q")
    return render_template(
        "rules.html",
        rules=[(each, visit().may_write and db().may_undo(each)) for each in listing],
        own=list(db().own_senses()),
        word=word,
        senses=senses_of(word) if word else [],
        kind_of=text("kind_of"),
        kinds=senses_of(required("kind_of")) if text("kind_of") else [],
    )


def make_rule() -> Response:
    made = db().rule(
        text("only") or required("word"),
        text("other") or required("sense"),
        corpus=required("corpus"),
        near=text("near"),
        where=text("condition") or (),
    )
    message = f"Rule {made.id}: {made.says}. Words that it decides: {made.words:,}."
    return done(message, link("rules", corpus=made.corpus, q=text("word")))


def undo_rule() -> Response:
    db().delete_rule(id := number("rule", 0))
    return done(f"Rule {id} is undone.", link("rules", corpus=text("corpus")))


def define() -> Response:
    words = required("words").split(",")
    made = db().define_sense(words, required("gloss"), required("kind_of"))
    message = f"{made.sense} is defined. Use it in a rule, or correct some lines to it."
    return done(message, link("rules", corpus=text("corpus"), q=words[0].strip()))


def learn() -> Response | str:
    lesson = db().learn(required("q"), corpus=visit().corpus or required("corpus"))
    if downloads.wanted():
        return downloads.table(lesson.changes)
    return render_template("learn.html", lesson=lesson)


def accept_lesson() -> Response:
    lesson = db().learn(required("word"), corpus=required("corpus"), apply=True)
    message = f"“{lesson.word}” is learned, and {lesson.changed:,} of its uses changed."
    return done(message, link("rules", corpus=lesson.corpus))
