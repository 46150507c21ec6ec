"""From the probabilities of every span's options to the words of the text and their senses."""

import numpy as np

from wsddb.analysis.names import name_spans
from wsddb.analysis.phrases import Matches, longest_first
from wsddb.arrays import Array, changes, pick, ranges
from wsddb.methods.compact.options import NAME, NONE, UNLISTED, Options, Spans
from wsddb.methods.protocol import Candidates, Scores
from wsddb.text import grammar
from wsddb.text.spelling import LOWER
from wsddb.text.tokens import Tokens
from wsddb.text.words import Words
from wsddb.wordnet.lexicon import NOUN, VERB, Lexicon, pos_of

# A wrong phrase costs two words their senses and a missed one costs one, so this is above a half.
PHRASE = 0.7
# A doubtful word keeps its sense, with a confidence to match, unless it is plainly none or new.
# The labelled corpora often pass over words such as "every" and "down", which inflates their doubt.
NOT_A_WORD = 0.8
AUXILIARY = 0.65
NOT_LISTED = 0.85
NAMED = 0.15
# Of the phrases that the encoder is sure of, held-out SemCor takes one in ten as separate words.
PHRASE_AGREEMENT = 0.9
NEGLIGIBLE = 0.001  # a smaller probability is stored as none


def choose_words(
    lexicon: Lexicon, tokens: Tokens, spans: Spans, options: Options, probability: Array
) -> tuple[Words, Scores]:
    count, sense = len(spans.first), options.sense

    def total(chosen: Array) -> Array:
        return np.bincount(options.span, probability * chosen, count)

    def likeliest(chosen: Array) -> Array:
        """By span: that option among the chosen."""
        value = np.where(chosen, probability, -1)
        highest = np.maximum.reduceat(value, np.flatnonzero(changes(options.span)))
        tied = np.flatnonzero(value == highest[options.span])
        best: Array = tied[changes(options.span[tied])]
        return best

    listed, named, none = total(sense >= 0), total(sense == NAME), total(sense == NONE)
    best = sense[likeliest(sense >= 0)]
    entry = pick(lexicon.entry_of_sense, best, -1)
    single = spans.first == spans.last

    meant = np.where(single | grammar.inside_idioms(tokens, spans.first, spans.last), 0, listed)
    accepted = np.flatnonzero(meant > PHRASE)
    matches = Matches(spans.first, spans.last, entry, spans.split)
    phrase = accepted[longest_first(matches.where(accepted), meant[accepted])]
    last = np.where(spans.split, spans.first, spans.last)
    free = ~grammar.senseless(tokens)
    free[spans.last[phrase]] = False
    free[ranges(spans.first[phrase], last[phrase] + 1)[1]] = False
    # A word is itself only if no phrase is meant there after all.
    apart = np.ones(len(tokens))
    for end in (spans.first, spans.last):
        np.multiply.at(apart, end, 1 - np.minimum(meant, PHRASE))

    alone = single & free[spans.first]
    # A word with a capital that is no sense of WordNet's is a name.
    unlisted = (1 - listed - named - none) * (tokens.shape[spans.first] != LOWER) * (named > NAMED)
    name = alone & (named + unlisted > np.maximum(1 - named - none - unlisted, none))
    name |= alone & grammar.company_suffixes(tokens)[spans.first]
    initial = tokens.each(lambda word: len(word.rstrip(".")) < 2, bool)[spans.first]
    verb = (entry >= 0) & (pos_of(entry) == VERB)
    chosen = alone & ~name & ~initial & (none < np.where(verb, AUXILIARY, NOT_A_WORD))
    unknown = chosen & (listed < (1 - NOT_LISTED) * (1 - named - none))
    # WordNet lacks "laundering" as a noun, but it has the verb's senses.
    unknown &= ~(verb & tokens.each(lambda word: word.endswith("ing"), bool)[spans.first])
    # To the labelled corpora "media" is a word of its own, but WordNet lists it as a plural.
    unknown &= ~tokens.among(lexicon.irregular_plurals)[spans.first]
    unknown |= chosen & (entry < 0)
    chosen[phrase] = True

    is_name = np.zeros(len(tokens), bool)
    is_name[spans.first[name]] = True
    name_first, name_last = name_spans(tokens, is_name)
    span = np.flatnonzero(chosen)
    unlisted_pos = UNLISTED - sense[likeliest(sense <= UNLISTED)]
    entry = np.where(unknown, -1, entry)
    own = total(pick(lexicon.entry_of_sense, sense, -2) == entry[options.span])
    agreed = np.where(pick(lexicon.capitalised, best, False), 1, PHRASE_AGREEMENT)
    reach = np.where(single, apart[spans.first], agreed)

    order = np.argsort(np.append(spans.first[span], name_first))

    def column(of_spans: Array, of_names: Array | int) -> Array:
        names = np.broadcast_to(of_names, len(name_first)).astype(of_spans.dtype)
        joined: Array = np.append(of_spans[span], names)[order]
        return joined

    first, last = column(spans.first, name_first), column(last, name_last)
    words = Words(
        first=first,
        last=last,
        start=tokens.start[first],
        end=tokens.end[last],
        pos=column(np.where(entry >= 0, pos_of(entry), unlisted_pos), NOUN),
        entry=column(entry, -1),
        name=column(np.zeros(count, bool), True),
        proper=np.zeros(len(first), bool),
        certainty=column(np.minimum(own * reach, 0.999), 0),
    )
    word = np.where(chosen & (entry >= 0), np.searchsorted(first, spans.first), -1)[options.span]
    kept = np.flatnonzero((word >= 0) & (sense >= 0))
    kept = kept[np.argsort(word[kept], kind="stable")]
    confidence = probability[kept] * reach[options.span[kept]]
    return words, scored(Candidates(word[kept], sense[kept]), probability[kept], confidence)


def scored(found: Candidates, probability: Array, confidence: Array) -> Scores:
    return Scores(found, np.where(probability < NEGLIGIBLE, 0, probability), confidence)
