"""Learning from SemCor which lemma, phrase or name a spelling usually is."""

from collections import Counter, defaultdict
from dataclasses import replace
from math import log

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from wsddb.arrays import Array, changes, find, mix, ranges, rank_in_run, sigmoid
from wsddb.documents import PROPER_NOUN, Document, Token
from wsddb.load import semcor
from wsddb.load.inventory import Inventory
from wsddb.text import lemmas, phrases, spelling
from wsddb.text.analysis import Analyser, Reader, Usage
from wsddb.text.lemmas import NO_EVIDENCE, LemmaEvidence, Lemmatiser
from wsddb.text.lexicon import VERB
from wsddb.text.names import TITLES, NameEvidence
from wsddb.text.parts import Part
from wsddb.text.phrases import PhraseEvidence, PhraseIndex
from wsddb.text.tagger import Tagging
from wsddb.text.tokens import Tokens, tokenise

_PHRASE_REGULARISATION = 1.0


def learn_usage(reader: Reader, inventory: Inventory, documents: list[Document]) -> Usage:
    no_phrases = PhraseEvidence(np.zeros(0, np.int64), np.zeros(0, np.float32))
    usage = Usage(NO_EVIDENCE, _index_phrases(reader), no_phrases, _names(inventory, documents))
    tokens, _, tagging = Analyser(reader, usage).tag(
        [Part(0, d.text, d.annotation) for d in documents]
    )

    given = [(n, t) for n, d in enumerate(documents) if d.annotation for t in d.annotation.tokens]
    first, last = tokens.covering(*np.array([(n, t.start, t.end) for n, t in given]).T)
    gold = np.array([_gold_entry(token, inventory) for _, token in given])
    complete = np.array(list(map(semcor.all_words_tagged, documents)))[tokens.text]

    single = np.flatnonzero((first == last) & (gold >= 0))
    single = single[complete[first[single]]]
    evidence = _lemmas(reader, tokens, tagging, first[single], gold[single])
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
    judged = ~inside & ~matches.split & (complete[matches.first] | (matches.entry % 4 == VERB))
    obsolete = np.array(
        [bool(t.lemma and t.keys) and t.keys[0] not in inventory.sense_ids for _, t in given]
    )
    judged &= ~(same_words & obsolete[at])
    meant = same_words & ((gold[at] < 0) | (gold[at] % 4 == matches.entry % 4))
    keys = phrases.features(matches.where(judged), reader.lexicon, tokens, tagging)
    return replace(usage, lemmas=evidence, phrases=_fit_phrases(keys, meant[judged]))


def _gold_entry(token: Token, inventory: Inventory) -> int:
    if not token.lemma or not token.keys:
        return -1
    return inventory.lexicon.entry(token.lemma, "nvar".index(token.pos))


def _lemmas(
    reader: Reader, tokens: Tokens, tagging: Tagging, at: Array, gold: Array
) -> LemmaEvidence:
    columns = (tokens.word[at], tagging.tag[at], lemmas.settings(tokens, tagging)[at], gold)
    votes: dict[tuple[str, str, int], Counter[int]] = defaultdict(Counter)
    for word, tag, setting, entry in zip(*(column.tolist() for column in columns), strict=True):
        votes[tokens.words[word], tagging.names[tag], setting][entry] += 1
    rules = Lemmatiser(reader.morphology, NO_EVIDENCE)
    uses, entries, shares = [], [], []
    for (word, tag, setting), counts in votes.items():
        default, _ = rules.choose(word, tag, setting)
        readings = {reading.entry for reading in reader.morphology.readings(word)}
        ballot = {default: counts[default] + 1.0}
        ballot |= {each: count for each, count in counts.items() if each in readings - {default}}
        entry = max(ballot, key=ballot.__getitem__)
        share = ballot[entry] / (counts.total() + 1)
        if default >= 0 and (entry != default or share < 0.99):
            uses.append(f"{word} {tag} {setting}")
            entries.append(entry)
            shares.append(share)
    return LemmaEvidence(uses, np.array(entries, np.int32), np.array(shares, np.float32))


def _index_phrases(reader: Reader) -> PhraseIndex:
    """Each phrase is cut by the tokeniser, so that it matches however that cuts the text."""
    lexicon = reader.lexicon
    spellings = [
        (number, written)
        for number, lemma in enumerate(lexicon.lemmas)
        if "_" in lemma or "-" in lemma or "'" in lemma
        for spaced in [lemma.replace("_", " ").replace("one's", phrases.ANY_POSSESSIVE)]
        for written in dict.fromkeys([spaced, spaced.replace("-", " ")])
    ]
    tokens = tokenise([written for _, written in spellings], reader.cut)
    place = rank_in_run(changes(tokens.text))
    key = tokens.checksum.copy()
    for step in range(1, place.max(initial=0) + 1):
        at = np.flatnonzero(place == step)
        key[at] = mix(key[at - 1], key[at])
    final = np.roll(changes(tokens.text), -1)
    whole = final & (place > 0)
    lemma = np.array([number for number, _ in spellings], np.int64)[tokens.text[whole]]
    entries = (4 * lemma[:, None] + np.arange(4)).ravel()
    keys = np.repeat(key[whole], 4)
    order = np.argsort(keys, kind="stable")
    order = order[lexicon.sense_counts[entries[order]] > 0]
    return PhraseIndex(np.unique(key[~final]), keys[order], entries[order].astype(np.int32))


def _fit_phrases(keys: Array, meant: Array) -> PhraseEvidence:
    features = np.unique(keys)
    rows = np.tile(np.arange(keys.shape[1]), len(keys))
    design = csr_array(
        (np.ones(keys.size), (rows, find(features, keys.ravel()))), (len(meant), len(features))
    )

    def loss(weights: Array) -> tuple[float, Array]:
        logits = design @ weights + phrases.PRIOR
        penalty = _PHRASE_REGULARISATION * weights
        value = (np.logaddexp(0, logits) - meant * logits).sum() + penalty @ weights / 2
        return value, design.T @ (sigmoid(logits) - meant) + penalty

    weights = np.zeros(len(features))
    if len(features):
        weights = minimize(loss, weights, jac=True, method="L-BFGS-B", options={"maxiter": 200}).x
    return PhraseEvidence(features, weights.astype(np.float32))


def _names(inventory: Inventory, documents: list[Document]) -> NameEvidence:
    senses, supersenses = inventory.senses, inventory.synsets["supersense"]
    names = {
        (
            written.replace("_", " "),
            inventory.instance[synset] and supersenses[synset] == "noun.person",
            synset,
        )
        for written, synset, pos in zip(
            senses["spelling"], senses["synset_id"], senses["pos"], strict=True
        )
        if pos == "n" and written[0].isupper()
    }
    for number, document in enumerate(documents):
        for token in document.annotation.tokens if document.annotation else ():
            if token.pos == PROPER_NOUN and token.keys:
                person = token.keys[0].startswith("person%")
                names.add((document.text[token.start : token.end], person, -1 - number))
    firsts: Counter[tuple[str, bool]] = Counter()
    lasts: Counter[tuple[str, bool]] = Counter()
    for written, person, _ in names:
        words = [spelling.plain(word) for word in written.split() if word[0].isupper()]
        while person and len(words) > 1 and words[0] in TITLES:
            del words[0]
        if len(words) > 1:
            firsts[words[0], person] += 1
        if words and written.split()[-1][0].isupper():
            lasts[words[-1], person] += 1
    known = sorted({word for word, _ in firsts + lasts})
    odds = (
        np.array(
            [log((counts[w, True] + 0.5) / (counts[w, False] + 0.5)) for w in known], np.float32
        )
        for counts in (firsts, lasts)
    )
    return NameEvidence(known, *odds)
