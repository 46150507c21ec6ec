"""Text that people have labelled: SemCor, the web treebank, MASC and WordNet's glosses."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, parse

from training.compact.texts import Text
from wsddb.documents import FUNCTION_WORD, PARTS_OF_SPEECH, PROPER_NOUN, UNTAGGED, Document, Token
from wsddb.formats.tokenised import TextBuilder
from wsddb.load.inputs import ModelInputs
from wsddb.semcor import all_words_tagged, held_out

_OPEN_TAGS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r", "PROPN": PROPER_NOUN}
_UNSURE_TAGS = frozenset({"NUM", "X", "DET", "SYM"})  # SemCor gives some of these senses
_GAPS = {"NO_BREAK": "", "PARAGRAPH_BREAK": "\n\n"}


def _text(document: Document, **known: object) -> Text:
    tokens = document.annotation.tokens if document.annotation else ()
    labels = [each for each in tokens if each.pos != UNTAGGED or each.keys]
    return Text(document.text, labels, **known)  # type: ignore[arg-type]


def development_documents(documents: list[Document]) -> list[Document]:
    """The part of SemCor that the student never sees, on which its settings are chosen."""
    return held_out(documents)[::2]


def semcor(inputs: ModelInputs) -> Iterator[Text]:
    unseen = {each.name for each in development_documents(inputs.documents)}
    for document in inputs.documents:
        if document.name not in unseen:
            yield _text(document, phrases=PARTS_OF_SPEECH if all_words_tagged(document) else "v")


def wordnet_examples(inputs: ModelInputs) -> Iterator[Text]:
    examples, keys = inputs.gloss_facts.examples, inputs.wordnet.senses["sense_key"]
    analysis, words = examples.analysis, examples.analysis.words
    labels: dict[int, list[Token]] = {}
    for word, sense in zip(examples.word.tolist(), examples.sense.tolist(), strict=True):
        place = int(words.start[word]), int(words.end[word])
        label = Token(*place, None, UNTAGGED, keys=[keys[sense]])
        labels.setdefault(int(analysis.text[word]), []).append(label)
    return (Text(analysis.texts[text], each) for text, each in labels.items())


def treebank(file: Path) -> Iterator[Text]:
    """It has no senses, but a lemma and a tag rule most options out."""
    builder, particles = TextBuilder(), list[tuple[int, int]]()
    count = 0

    def finished() -> Text:
        document = builder.document("")
        starts = [each.start for each in document.annotation.tokens] if document.annotation else []
        return _text(document, particles=[(starts[a], starts[b]) for a, b in particles])

    for sentence in filter(str.strip, file.read_text("utf-8").split("\n\n")):
        if count and ("# newdoc id" in sentence or count > 1200):
            yield finished()
            builder, particles, count = TextBuilder(), [], 0
        builder.end_sentence("\n\n" if "# newpar id" in sentence else " ")
        rows = [line.split("\t") for line in sentence.split("\n") if re.match(r"\d+\t", line)]
        for id, form, lemma, tag, penn_tag, _, head, relation, *_ in rows:
            if relation == "compound:prt":
                particles.append((count + int(head) - 1, count + int(id) - 1))
            builder.typeset(form, lemma.lower(), _treebank_pos(tag, penn_tag, relation), None)
        count += len(rows)
    yield finished()


def _treebank_pos(tag: str, penn_tag: str, relation: str) -> str:
    if relation == "cop":
        return "v"
    if tag in _UNSURE_TAGS or relation in {"compound:prt", "fixed"} or penn_tag == "WRB":
        return UNTAGGED
    return _OPEN_TAGS.get(tag, FUNCTION_WORD)


def masc_map(folder: Path) -> dict[str, list[str]]:
    """From the dictionary's senses to WordNet's. "Be" is too badly mapped to use."""
    rows = (
        line.split("\t") for line in (folder / "manual_map.txt").read_text("utf-8").splitlines()
    )
    return {sense: keys.split(",") for sense, keys in rows if not keys.startswith("be%")}


def masc(folder: Path) -> Iterator[Text]:
    mapped = masc_map(folder)
    for file in sorted(folder.glob("masc/*/*/*.xml")):
        builder, count = TextBuilder(), 0
        words = list(parse(file).iter("word"))
        for word, following in zip(words, [*words[1:], None], strict=True):
            level = "PARAGRAPH_BREAK" if following is None else following.get("break_level", "")
            keys = mapped.get(word.get("sense", ""), ())
            builder.add(word.get("text", ""), _GAPS.get(level, " "), None, UNTAGGED, None, keys)
            count += 1
            if following is None or (count > 1200 and level.startswith(("SENTENCE", "PARA"))):
                yield _text(builder.document(""), coarse=True)
                builder, count = TextBuilder(), 0


def gloss_corpus(folder: Path) -> Iterator[Text]:
    """Each definition after its synset's words, with the senses that were given to its own."""
    for file in sorted(folder.glob("*.xml")):
        for synset in parse(file).iter("synset"):
            builder = TextBuilder()
            terms = ", ".join(each.text or "" for each in synset.iter("term"))
            builder.add(f"{'to ' * (synset.get('pos') == 'v')}{terms}:", " ", None, UNTAGGED)
            for word in synset.iterfind("gloss/def//*"):
                if word.tag in {"wf", "cf"}:
                    form = "".join(word.itertext()).strip()
                    builder.typeset(form, None, UNTAGGED, None, _gloss_keys(word))
            yield _text(builder.document(""))


def _gloss_keys(word: Element) -> list[str]:
    keys = [each.get("sk", "") for each in word.findall("id")] if word.tag == "wf" else []
    return [key for key in keys if not key.startswith("purposefully_ignored")]
