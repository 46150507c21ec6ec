"""The field's two XML formats: the evaluation framework's `*.data.xml`, and SemCor's."""

import html
import re

from wsddb.documents import FUNCTION_WORD, PROPER_NOUN, UNTAGGED, Document
from wsddb.errors import InputError
from wsddb.formats.tokenised import UNIVERSAL_TAGS, TextBuilder
from wsddb.formats.trees import Element, parse_xml

_PENN_TAGS = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
_SENSE_TYPES = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_ADJECTIVE_MARKER = re.compile(r"\(\w+\)")


def xml_documents(name: str, text: str) -> list[Document]:
    documents = labelled_documents(name, parse_xml(text))
    if documents is None:
        raise InputError("it is XML, but neither SemCor's nor the *.data.xml format.")
    return documents


def labelled_documents(name: str, root: Element) -> list[Document] | None:
    """None if the XML is of some other kind."""
    if root.tag == "contextfile":
        return [_semcor_document(name, root)]
    if root.tag == "corpus" and root.xpath("boolean(text/sentence/wf | text/sentence/instance)"):
        return [
            _evaluation_document(f"{name}#{element.get('id', number)}", element)
            for number, element in enumerate(root.findall("text"), 1)
        ]
    return None


def _evaluation_document(name: str, text: Element) -> Document:
    builder = TextBuilder()
    for sentence in text.iter("sentence"):
        for token in sentence:
            form = html.unescape(token.text or "").strip()  # some sets are escaped twice
            lemma, tag = token.get("lemma"), token.get("pos")
            pos = UNIVERSAL_TAGS.get(tag, FUNCTION_WORD) if tag else UNTAGGED
            builder.typeset(form, lemma, pos, token.get("id") if token.tag == "instance" else None)
        builder.end_sentence("\n")
    return builder.document(name)


def _semcor_document(name: str, root: Element) -> Document:
    builder = TextBuilder()
    context = root.find("context")
    prefix = "semcor" if context is None else context.get("filename", "semcor")
    number = 0
    for paragraph in root.findall(".//p") or [root]:
        for sentence in paragraph.iter("s"):
            for place, token in enumerate(sentence):
                lemma, pos, keys = _semcor_token(token)
                instance = f"{prefix}.s{number:03}.t{place:03}" if keys else None
                builder.typeset((token.text or "").strip(), lemma, pos, instance, keys)
            builder.end_sentence()
            number += 1
        builder.end_sentence("\n\n")
    return builder.document(name)


def _semcor_token(token: Element) -> tuple[str | None, str, list[str]]:
    lemma, lexsn, tag = token.get("lemma"), token.get("lexsn"), token.get("pos", "")
    if lemma and lexsn and lexsn[0] in _SENSE_TYPES and lemma != "n't":
        lemma = lemma.lower()
        keys = [f"{lemma}%{_ADJECTIVE_MARKER.sub('', each)}" for each in lexsn.lower().split(";")]
        if token.get("pn"):  # the "lemma" of a name is its class: person, group or location
            return None, PROPER_NOUN, keys
        return lemma, _SENSE_TYPES[lexsn[0]], keys
    if tag.startswith("NNP"):
        return None, PROPER_NOUN, []
    if token.get("cmd") == "tag" or (token.get("cmd") is None and token.tag == "wf"):
        return lemma, _PENN_TAGS.get(tag[:2], FUNCTION_WORD) if tag else UNTAGGED, []
    return None, FUNCTION_WORD, []
