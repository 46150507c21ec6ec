"""Learning from SemCor which lemma or phrase a spelling usually is."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from wsddb import semcor
from wsddb.analysis import phrases
from wsddb.analysis.analyser import Analyser, AnalysisModel, Reader
from wsddb.analysis.lemmas import RULE_ODDS, Lemmatiser, Options
from wsddb.analysis.log_linear import NO_WEIGHTS, Weights
from wsddb.analysis.name_counts import learn_names
from wsddb.analysis.phrases import PhraseIndex
from wsddb.arrays import Array, changes, mix, ranges, rank_in_run, sigmoid, softmax
from wsddb.documents import Document, Token
from wsddb.text.parts import Part
from wsddb.text.tokens import tokenise
from wsddb.wordnet.contents import WordNetContents
from wsddb.wordnet.lexicon import VERB, entry_of, pos_of

_REGULARISATION = 1.0


def learn_usage(
    reader: Reader, wordnet: WordNetContents, documents: list[Document]
) -> AnalysisModel:
    usage = AnalysisModel(
        NO_WEIGHTS,
        _index_phrases(reader, _open_forms(reader, documents)),
        NO_WEIGHTS,
        learn_names(wordnet, documents),
    )
    tokens, _, tagging = Analyser(reader, usage).tag(
        [Part(0, d.text, d.annotation) for d in documents]
    )

    given = [(n, t) for n, d in enumerate(documents) if d.annotation for t in d.annotation.tokens]
    first, last = tokens.covering(*np.array([(n, t.start, t.end) for n, t in given]).T)
    gold = np.array([_gold_entry(token, wordnet) for _, token in given])
    complete = np.array(list(map(semcor.all_words_tagged, documents)))[tokens.text]

    single = np.flatnonzero((first == last) & (gold >= 0))
    single = single[complete[first[single]]]
    gold_of_token = np.full(len(tokens), -1)
    gold_of_token[first[single]] = gold[single]
    _, options = Lemmatiser(reader.morphology, NO_WEIGHTS).options(tokens, tagging)
    evidence = _fit_lemmas(options, gold_of_token)
    entry, _ = Lemmatiser(reader.morphology, evidence).entries(tokens, tagging)

    # For each token, the annotated word that it is part of.
    word = np.full(len(tokens), -1)
    owner, covered = ranges(first, np.maximum(last + 1, first))
    word[covered] = owner
    matches = phrases.find_matches(usage.phrase_index, reader.lexicon, tokens, tagging, entry)
    at = word[matches.first]
    same_words = (first[at] == matches.first) & (last[at] == matches.last)
    # A match inside a longer phrase or name says nothing either way.
    inside = (at == word[matches.last]) & ~same_words
    # SemCor seldom marks a split verb, so those are judged like the same verb in one piece.
    judged = ~inside & ~matches.split & (complete[matches.first] | (pos_of(matches.entry) == VERB))
    obsolete = np.array(
        [bool(t.lemma and t.keys) and t.keys[0] not in wordnet.sense_ids for _, t in given]
    )
    judged &= ~(same_words & obsolete[at])
    meant = same_words & ((gold[at] < 0) | (pos_of(gold[at]) == pos_of(matches.entry)))
    keys = phrases.features(matches.where(judged), reader.lexicon, tokens, tagging, entry)
    return replace(usage, lemmas=evidence, phrases=_fit_phrases(keys, meant[judged]))


def _gold_entry(token: Token, wordnet: WordNetContents) -> int:
    if not token.lemma or not token.keys:
        return -1
    return wordnet.lexicon.entry(token.lemma, "nvar".index(token.pos))


def _fit_lemmas(options: Options, gold: Array) -> Weights:
    """`gold` is each token's entry."""
    right = options.entry == gold[options.token]
    usable = np.isin(options.token, options.token[right])
    token, right, prior = options.token[usable], right[usable], RULE_ODDS * options.by_rule[usable]

    def loss(logits: Array) -> tuple[float, Array]:
        probability = softmax(logits + prior, token)
        return -np.log(probability[right]).sum(), probability - right

    return _fit(options.keys[:, usable], loss)


def _fit_phrases(keys: Array, meant: Array) -> Weights:
    def loss(logits: Array) -> tuple[float, Array]:
        logits = logits + phrases.PRIOR
        return (np.logaddexp(0, logits) - meant * logits).sum(), sigmoid(logits) - meant

    return _fit(keys, loss)


def _fit(keys: Array, loss: Callable[[Array], tuple[float, Array]]) -> Weights:
    """Minimise a loss, given with its gradient, of the total weight in each column of keys."""
    if not keys.size:
        return NO_WEIGHTS
    features, feature = np.unique(keys.T, return_inverse=True)
    bounds = np.arange(0, keys.size + 1, len(keys))
    design = csr_array((np.ones(keys.size), feature.ravel(), bounds))
    # Common and rare features converge together once each is scaled by its count.
    scale = 1 / np.sqrt(_REGULARISATION + 0.1 * design.sum(axis=0))

    def objective(scaled: Array) -> tuple[float, Array]:
        weights = scaled * scale
        value, gradient = loss(design @ weights)
        penalty = _REGULARISATION * weights
        return value + penalty @ weights / 2, (gradient @ design + penalty) * scale

    found = minimize(objective, 0 * scale, jac=True, method="L-BFGS-B", options={"maxiter": 50})
    weights = (found.x * scale).astype(np.float32)
    matter = np.abs(weights) > 0.02
    return Weights(features[matter], weights[matter])


def _open_forms(reader: Reader, documents: list[Document]) -> list[str]:
    """The closed compounds that SemCor has written apart, unless WordNet has them so too."""
    written = {
        (document.text[token.start : token.end].lower(), token.lemma)
        for document in documents
        for token in (document.annotation.tokens if document.annotation else ())
        if token.lemma and token.end - token.start == len(token.lemma) + 1
    }
    listed = reader.lexicon.lemma_ids
    return sorted(
        text
        for text, lemma in written
        if text.replace(" ", "") == lemma
        and lemma in listed
        and text.replace(" ", "_") not in listed
    )


def _index_phrases(reader: Reader, open_forms: list[str]) -> PhraseIndex:
    """Each phrase is cut by the tokeniser, so that it matches however that cuts the text."""
    lexicon = reader.lexicon
    spellings = [
        (number, written)
        for number, lemma in enumerate(lexicon.lemmas)
        if "_" in lemma or "-" in lemma or "'" in lemma
        for spaced in [lemma.replace("_", " ").replace("one's", phrases.ANY_POSSESSIVE)]
        for written in dict.fromkeys([spaced, spaced.replace("-", " ")])
    ]
    # WordNet has "percent" and "nightclub", which people also write in two words.
    spellings += [(lexicon.lemma_ids[each.replace(" ", "")], each) for each in open_forms]
    tokens = tokenise([written for _, written in spellings], reader.cut)
    place = rank_in_run(changes(tokens.text))
    key = tokens.checksum.copy()
    for step in range(1, place.max(initial=0) + 1):
        at = np.flatnonzero(place == step)
        key[at] = mix(key[at - 1], key[at])
    final = np.roll(changes(tokens.text), -1)
    whole = final & (place > 0)
    lemma = np.array([number for number, _ in spellings], np.int64)[tokens.text[whole]]
    entries = entry_of(lemma[:, None], np.arange(4)).ravel()
    keys = np.repeat(key[whole], 4)
    order = np.argsort(keys, kind="stable")
    order = order[lexicon.sense_counts[entries[order]] > 0]
    return PhraseIndex(np.unique(key[~final]), keys[order], entries[order].astype(np.int32))
