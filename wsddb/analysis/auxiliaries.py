"""Telling auxiliary "be", "have" and "do" from the main verbs, which Brown tags alike."""

import numpy as np

from wsddb.arrays import Array, nearest, pick
from wsddb.tagger import tags
from wsddb.tagger.viterbi import Tagging
from wsddb.text.tokens import Tokens

MARGINAL_MODALS = frozenset({"need", "dare"})

_SKIPPED = tags.ADVERBS | {"*", "abn", "abx", "``"}  # "has not yet all gone"
_BEFORE_QUESTION = frozenset({"wrb", "wdt", "wps", "wpo", "``", "cc", ":", "."})
_PAST = frozenset({"vbn", "vbd", "ben", "hvn", "hvd"})  # the tagger confuses the two past forms
_PROGRESSIVE = frozenset({"vbg", "beg", "hvg"})


def governed_verbs(tokens: Tokens, tagging: Tagging) -> Array:
    """For each form of "be", "have" or "do", the token that it is the auxiliary of, or -1."""
    skipped = tagging.among(_SKIPPED)
    plain = nearest(~skipped, 1, tokens.sentence)
    # In a question the subject stands in between: "Has the old man gone?", "did she go".
    subject = tagging.among(tags.NOUN_PHRASE | tags.SUBJECT_PRONOUNS | {"ppo", "pn"})
    after_subject = nearest(~skipped & ~subject, 1, tokens.sentence)
    asks = nearest(tokens.among({"?"}), 1, tokens.sentence) >= 0
    inverted = tokens.beside(tagging.among(_BEFORE_QUESTION), -1, True) & asks
    inverted |= pick(tagging.among({"pps", "ppss"}), plain, False)
    verb = np.where(inverted, after_subject, plain)

    def before(verbs: frozenset[str]) -> Array:
        return pick(tagging.among(verbs), verb, False)

    obliged = tokens.beside(tagging.among({"to"}), 1)  # "have to go"
    negated = tokens.beside(tagging.among({"*"}), 1)
    governs = (
        tagging.among(tags.BE) & before(_PAST - {"hvd"} | _PROGRESSIVE)
        | tagging.among(tags.HAVE) & (before(_PAST) | obliged)
        | tagging.among(tags.DO)
        & (before(frozenset({"vb", "be", "hv", "do"})) | negated | inverted)
    )
    # In "I don't" the verb is left unsaid, and the auxiliary stands for it.
    return np.where(governs, np.where(verb >= 0, verb, np.arange(len(tokens))), -1)


def semi_modals(tokens: Tokens, tagging: Tagging) -> Array:
    """The verbs in "is going to rain", "used to live" and "need not go"."""
    before_infinitive = tokens.beside(tagging.among({"to"}), 1)
    passive = tokens.beside(tagging.among(tags.BE), -1) | tagging.among({"vbn"})
    marks: Array = before_infinitive & (tokens.among({"going"}) | tokens.among({"used"}) & ~passive)
    has_object = before_infinitive | tokens.beside(
        tagging.among(tags.NOUN_PHRASE | {"ppo", "pn"}), 1
    )
    marks |= tagging.among({"md"}) & ~has_object
    return marks
