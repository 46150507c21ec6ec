"""The analysis behind the Brown tagger: which words can have a sense, under which entry."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from wsddb.analysis import auxiliaries, phrases
from wsddb.analysis.lemmas import Lemmatiser
from wsddb.analysis.log_linear import Weights
from wsddb.analysis.names import NameEvidence, NameFinder, name_spans
from wsddb.analysis.phrases import PhraseIndex
from wsddb.arrays import Array, pick, ranges, sigmoid
from wsddb.tagger import tags
from wsddb.tagger.viterbi import Tagger, TaggerModel, Tagging
from wsddb.text import grammar, spelling
from wsddb.text.given import with_given
from wsddb.text.parts import Part
from wsddb.text.tokens import Tokens, tokenise
from wsddb.text.words import Analysis, Words
from wsddb.wordnet.lexicon import ADJECTIVE, NOUN, VERB, Lexicon, pos_of
from wsddb.wordnet.morphology import CACHED_WORDS, Morphology


@dataclass(frozen=True)
class AnalysisModel:
    """What SemCor shows about lemmas, phrases and names."""

    lemmas: Weights
    phrase_index: PhraseIndex
    phrases: Weights
    names: NameEvidence


@dataclass(frozen=True)
class TaggedAnalysis(Analysis):
    tagging: Tagging


class Reader:
    """Tokens and tags, which need only WordNet and Brown."""

    def __init__(self, lexicon: Lexicon, tagger: TaggerModel) -> None:
        self.lexicon = lexicon
        self.morphology = Morphology(lexicon)
        self.tagger = Tagger(tagger, self.morphology)
        self.stop_words = frozenset(lexicon.stop_words)
        self._cut_short = lru_cache(CACHED_WORDS)(self._cut)

    def known(self, word: str) -> bool:
        # Brown has many free compounds, whose parts have senses of their own.
        in_brown = "-" not in word and word in self.tagger.word_ids
        return in_brown or bool(self.morphology.base_forms(word))

    def _cut(self, chunk: str) -> list[spelling.Piece]:
        return spelling.cut(chunk, self.known)

    def cut(self, chunk: str) -> list[spelling.Piece]:
        return (self._cut_short if len(chunk) < spelling.LONGEST_WORD else self._cut)(chunk)

    def tokens(self, parts: Sequence[Part]) -> Tokens:
        sentences = [part.annotation.sentences for part in parts if part.annotation] or None
        return tokenise([part.text for part in parts], self.cut, sentences)

    def looks_english(self, tokens: Tokens, texts: int) -> Array:
        """By text: false if it is long enough to tell, and its words are mostly strange."""
        letters = tokens.each(len) * (tokens.shape != spelling.UNCASED)
        total, known, stop = (
            np.bincount(tokens.text, letters * counted, texts)
            for counted in (True, tokens.each(self.known, bool), tokens.among(self.stop_words))
        )
        english: Array = (total < 40) | (known > 0.6 * total) | (stop > 0.15 * total)
        return english


class Analyser:
    def __init__(self, reader: Reader, usage: AnalysisModel) -> None:
        self.reader = reader
        self.lexicon = reader.lexicon
        self.usage = usage
        self._lemmatiser = Lemmatiser(reader.morphology, usage.lemmas)
        self._names = NameFinder(usage.names, reader.lexicon)

    def tag(self, parts: Sequence[Part]) -> tuple[Tokens, Array, Tagging]:
        """The tokens, their cases and their tags."""
        tokens = self.reader.tokens(parts)
        stop_words = self.reader.stop_words
        case = self._names.recase(tokens, tokens.cases(stop_words), tokens.among(stop_words))
        return tokens, case, self.reader.tagger.tag(tokens, case)

    def analyse(self, parts: Sequence[Part]) -> TaggedAnalysis:
        """Analyse parts that all have an annotation, or all have none."""
        tokens, case, tagging = self.tag(parts)
        entry, certainty = self._lemmatiser.entries(tokens, tagging)
        entry[grammar.all_miswritten(self.lexicon, tokens, entry)] = -1
        content = _content_words(tokens, tagging, entry, self.reader.stop_words)
        words = self._find_words(tokens, case, tagging, entry, certainty, content)
        found = with_given(parts, tokens, words, self.reader.morphology)
        return TaggedAnalysis(found.texts, tokens, found.words, found.given, tagging)

    def _find_words(
        self,
        tokens: Tokens,
        case: Array,
        tagging: Tagging,
        entry: Array,
        certainty: Array,
        content: Array,
    ) -> Words:
        lexicon, usage = self.lexicon, self.usage
        matches = phrases.find_matches(usage.phrase_index, lexicon, tokens, tagging, entry)
        keys = phrases.features(matches, lexicon, tokens, tagging, entry)
        meant = sigmoid(usage.phrases.total(keys) + phrases.PRIOR)
        meant[(pos_of(matches.entry) == VERB) & ~content[matches.first]] = 0
        meant[grammar.inside_idioms(tokens, matches.first, matches.last)] = 0
        accepted = np.flatnonzero(meant > phrases.THRESHOLD)
        kept = accepted[phrases.longest_first(matches.where(accepted), meant[accepted])]
        first, last, phrase, split = matches.where(kept)
        free = np.ones(len(tokens), bool)
        free[last] = False
        last = np.where(split, first, last)
        free[ranges(first, last + 1)[1]] = False

        names = self._names.find(tokens, case, tagging, entry, free)
        names.name[free & grammar.company_suffixes(tokens)] = True
        name_first, name_last = name_spans(tokens, names.name)
        pos_of_tag = np.array([tags.POS.get(name, -1) for name in tagging.names])
        pos = pos_of_tag[tagging.tag]
        np.multiply.at(certainty, matches.first, 1 - np.minimum(meant, phrases.THRESHOLD))

        # Describe each word at its first token, then keep those tokens.
        begins = content & free & ~names.name
        ends, entry = np.arange(len(tokens)), entry.copy()
        begins[first], ends[first], entry[first], certainty[first] = True, last, phrase, meant[kept]
        begins[name_first], ends[name_first] = True, name_last
        entry[name_first], pos[name_first] = -1, NOUN
        at = np.flatnonzero(begins)
        return Words(
            first=at,
            last=ends[at],
            start=tokens.start[at],
            end=tokens.end[ends[at]],
            pos=np.where(entry[at] >= 0, pos_of(entry[at]), pos[at]),
            entry=entry[at],
            name=names.name[at],
            proper=names.proper[at],
            certainty=np.minimum(certainty[at], 0.999),
        )


def _content_words(
    tokens: Tokens, tagging: Tagging, entry: Array, stop_words: frozenset[str]
) -> Array:
    governed = auxiliaries.governed_verbs(tokens, tagging)
    # In "was tired" and "has limited means" the participle is an adjective, which leaves a main
    # verb.
    main = pick((entry >= 0) & (pos_of(entry) == ADJECTIVE), governed, False) & ~tagging.among(
        tags.DO
    )
    empty = ((governed >= 0) & ~main) | auxiliaries.semi_modals(tokens, tagging)
    empty |= grammar.senseless(tokens)
    empty |= tokens.among({"one"}) & ~tokens.beside(tagging.among(tags.NOUNS | {"jj"}), 1)
    empty |= tagging.among({"rp"}) & tokens.beside(tagging.among(tags.NOUN_PHRASE | {"ppo"}), 1)
    wordlike = tokens.each(lambda word: word[:1].isalpha() and len(word.rstrip(".")) > 1, bool)
    clitic = tokens.among({"'s", "'re", "'m", "'ve", "'d"}) & tagging.among(tags.VERBS)
    empty |= (entry < 0) & tokens.among(stop_words)
    content: Array = (tagging.among(tags.POS) | (entry >= 0)) & (wordlike | clitic) & ~empty
    return content
