"""The analysis that every method shares: which words can have a sense, under which entry."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from wsddb.arrays import Array, pick, ranges, sigmoid
from wsddb.documents import FUNCTION_WORD, PARTS_OF_SPEECH, PROPER_NOUN, UNTAGGED, Token
from wsddb.text import auxiliaries, phrases, spelling, tags
from wsddb.text.lemmas import FALLBACK, Lemmatiser
from wsddb.text.lexicon import ADJECTIVE, NOUN, VERB, Lexicon
from wsddb.text.morphology import CACHED_WORDS, Morphology
from wsddb.text.names import NameEvidence, NameFinder, name_spans
from wsddb.text.parts import Part
from wsddb.text.phrases import PhraseIndex
from wsddb.text.tagger import Tagger, TaggerModel, Tagging
from wsddb.text.tokens import Tokens, tokenise
from wsddb.text.weights import Weights

# Brown tags these as adverbs or adjectives, but they are grammar rather than content.
_FUNCTION_WORDS = frozenset("as not n't this that the no any all".split())
# WordNet leaves these out on purpose, so they are not unknown words.
_UNLISTED = frozenset(
    "else others since etc. etc whence thence whither wherein thee thou ye".split()
)


@dataclass(frozen=True)
class Usage:
    """What SemCor shows about lemmas, phrases and names."""

    lemmas: Weights
    phrase_index: PhraseIndex
    phrases: Weights
    names: NameEvidence


class Words(NamedTuple):
    """The content words and phrases of a batch in text order, as parallel arrays."""

    first: Array  # tokens; for a split phrasal verb, both are the verb
    last: Array
    start: Array  # characters
    end: Array
    pos: Array
    entry: Array  # -1 for names and for words that WordNet lacks
    name: Array
    proper: Array  # only senses spelled with a capital can be meant
    certainty: Array  # a rough probability that the entry is right; 1 if it was given


@dataclass(frozen=True)
class Analysis:
    texts: Sequence[str]
    tokens: Tokens
    tagging: Tagging
    words: Words
    given: Sequence[Token] | None  # by word, where the file brought its own tokens

    def __len__(self) -> int:
        return len(self.words.first)

    @cached_property
    def sentence(self) -> Array:
        """By word, as are the two below."""
        return self.tokens.sentence.take(self.words.first)

    @cached_property
    def paragraph(self) -> Array:
        return self.tokens.paragraph.take(self.words.first)

    @cached_property
    def text(self) -> Array:
        return self.tokens.text.take(self.words.first)

    def spelling(self, word: int) -> str:
        return self.texts[int(self.text[word])][self.words.start[word] : self.words.end[word]]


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
        return in_brown or bool(self.morphology.readings(word))

    def _cut(self, chunk: str) -> list[spelling.Piece]:
        return spelling.cut(chunk, self.known)

    def cut(self, chunk: str) -> list[spelling.Piece]:
        return (self._cut_short if len(chunk) < spelling.LONGEST_WORD else self._cut)(chunk)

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
    def __init__(self, reader: Reader, usage: Usage) -> None:
        self.reader = reader
        self.lexicon = reader.lexicon
        self.usage = usage
        self._lemmatiser = Lemmatiser(reader.morphology, usage.lemmas)
        self._names = NameFinder(usage.names, reader.lexicon)

    def tag(self, parts: Sequence[Part]) -> tuple[Tokens, Array, Tagging]:
        """The tokens, their cases and their tags."""
        sentences = [part.annotation.sentences for part in parts if part.annotation] or None
        tokens = tokenise([part.text for part in parts], self.reader.cut, sentences)
        stop_words = self.reader.stop_words
        case = self._names.recase(tokens, tokens.cases(stop_words), tokens.among(stop_words))
        return tokens, case, self.reader.tagger.tag(tokens, case)

    def analyse(self, parts: Sequence[Part]) -> Analysis:
        """Analyse parts that all have an annotation, or all have none."""
        texts = [part.text for part in parts]
        annotations = [part.annotation for part in parts if part.annotation]
        tokens, case, tagging = self.tag(parts)
        entry, certainty = self._lemmatiser.entries(tokens, tagging)
        content = _content_words(tokens, tagging, entry, self.reader.stop_words)
        if not annotations:
            words = self._find_words(tokens, case, tagging, entry, certainty, content)
            return Analysis(texts, tokens, tagging, words, None)
        listed = [(n, token) for n, each in enumerate(annotations) for token in each.tokens]
        words, given = self._given_words(listed, texts, tokens, tagging, entry, content)
        return Analysis(texts, tokens, tagging, words, given)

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
        meant[(matches.entry % 4 == VERB) & ~content[matches.first]] = 0
        accepted = np.flatnonzero(meant > phrases.THRESHOLD)
        kept = accepted[phrases.longest_first(matches.where(accepted), meant[accepted])]
        first, last, phrase, split = matches.where(kept)
        free = np.ones(len(tokens), bool)
        free[last] = False
        last = np.where(split, first, last)
        free[ranges(first, last + 1)[1]] = False

        names = self._names.find(tokens, case, tagging, entry, free)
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
            pos=np.where(entry[at] >= 0, entry[at] % 4, pos[at]),
            entry=entry[at],
            name=names.name[at],
            proper=names.proper[at],
            certainty=np.minimum(certainty[at], 0.999),
        )

    def _given_words(
        self,
        listed: list[tuple[int, Token]],
        texts: list[str],
        tokens: Tokens,
        tagging: Tagging,
        entry: Array,
        content: Array,
    ) -> tuple[Words, list[Token]]:
        """The file's own tokens as words. The tagger fills in only what the file leaves out."""
        listed = [(text, token) for text, token in listed if token.pos != FUNCTION_WORD]
        spans = np.array([(text, *token[:2]) for text, token in listed], np.int64)
        first, last = tokens.covering(*spans.reshape(-1, 3).T)
        rows, given = [], []
        for (n, token), head, tail in zip(listed, first.tolist(), last.tolist(), strict=True):
            if tail < head:  # a symbol
                continue
            tag = tagging.names[tagging.tag[head]]
            auxiliary = tag in tags.VERBS - tags.MAIN_VERBS and not content[head] and head == tail
            if not token.id and (auxiliary or (token.pos == UNTAGGED and not content[head])):
                continue
            spelled = texts[n][token.start : token.end]
            found, pos, proper = self._given_entry(token, spelled, tag, entry[head])
            name = token.pos == PROPER_NOUN and not proper
            rows.append((head, tail, *token[:2], pos, -1 if name else found, name, proper))
            given.append(token)
        *numbers, is_name, is_proper = np.array(rows, np.int64).reshape(-1, 8).T
        return Words._make([*numbers, is_name > 0, is_proper > 0, np.ones(len(rows))]), given

    def _given_entry(
        self, token: Token, spelled: str, tag: str, guess: int
    ) -> tuple[int, int, bool]:
        """The token's entry, part of speech, and whether it is a name that WordNet has."""
        if token.pos == UNTAGGED:
            pos = guess % 4 if guess >= 0 else tags.POS.get(tag, NOUN)
        else:
            pos = NOUN if token.pos == PROPER_NOUN else PARTS_OF_SPEECH.index(token.pos)
        lemma = spelling.lemma_form(token.lemma or spelled)
        entry = self.lexicon.entry(lemma, pos) if token.lemma else -1
        if entry < 0 and token.lemma and token.pos == UNTAGGED:  # the lemma outranks the tagger
            entries = (self.lexicon.entry(lemma, other) for other in FALLBACK[pos])
            entry = next((each for each in entries if each >= 0), -1)
            pos = entry % 4 if entry >= 0 else pos
        if entry < 0:
            entry = self._lemmatiser.within(lemma, pos, tag)
        proper = token.pos == PROPER_NOUN and entry >= 0
        return (
            entry,
            pos,
            proper and bool(self.lexicon.capitalised[self.lexicon.senses(entry)].any()),
        )


def _content_words(
    tokens: Tokens, tagging: Tagging, entry: Array, stop_words: frozenset[str]
) -> Array:
    governed = auxiliaries.governed_verbs(tokens, tagging)
    # In "was tired" and "has limited means" the participle is an adjective, which leaves a main
    # verb.
    main = pick((entry >= 0) & (entry % 4 == ADJECTIVE), governed, False) & ~tagging.among(tags.DO)
    grammar = ((governed >= 0) & ~main) | auxiliaries.semi_modals(tokens, tagging)
    grammar |= tokens.among(_FUNCTION_WORDS)
    grammar |= tokens.among({"one"}) & ~tokens.beside(tagging.among(tags.NOUNS | {"jj"}), 1)
    grammar |= tagging.among({"rp"}) & tokens.beside(tagging.among(tags.NOUN_PHRASE | {"ppo"}), 1)
    wordlike = tokens.each(lambda word: word[:1].isalpha() and len(word.rstrip(".")) > 1, bool)
    clitic = tokens.among({"'s", "'re", "'m", "'ve", "'d"}) & tagging.among(tags.VERBS)
    grammar |= (entry < 0) & tokens.among(stop_words | _UNLISTED)
    content: Array = (tagging.among(tags.POS) | (entry >= 0)) & (wordlike | clitic) & ~grammar
    return content
