"""What the common English tag sets mean: Universal, Penn, TreeTagger, Brown and CLAWS."""

import re
from functools import lru_cache

from wsddb.documents import FUNCTION_WORD, PROPER_NOUN, UNTAGGED

_AUXILIARY = "auxiliary"
_TAGS = re.compile(
    rf"""(?P<{PROPER_NOUN}>PROPN|NNPS?|NPS?|NP[012])
      | (?P<n>NOUN|SUBST|NNS?|NN[012ABLOTU][12]?|NRS?|ND1|NP[DM][12])
      | (?P<v>VERB|V[BDHV][0BDGIMNPRZ]?[KRZ]?|BE(?:D|DZ|G|M|N|R|Z)?|HV[DGNZ]?|DO[DZ]?)
      | (?P<a>ADJ|JJ[RST]?|AJ[0CS])
      | (?P<r>ADV|RB[RST]?|R[AGLRT][RT]?|AV0|QLP?|RN)
      | (?P<{_AUXILIARY}>AUX)
      | (?P<{FUNCTION_WORD}>ADP|[CS]?CONJ|DET|INTJ|INTERJ|NUM|PART|PRT|PRON|PREP|ART|PUNCT|SYM|X
        | SPACE|C[CDS][ABNTW]?|CJ[CST]|CRD|ORD|OD|D[ABDT][012IQSTX]?|DPS|AT[01]?|AB[LNX]|AP|APPGE
        | AV[PQ]|EX0?|FW|GE|I[FINOW]|ITJ|LS|MC1?|MD|PDT|POS|PN[1IPQX]?|PP[A-Z12]{{0,4}}|PR[FP]|RP
        | TO0?|UH|VM[0K]?|W(?:DT|P[OS]?|QL|RB)|XX0?|ZZ[012]|SENT|PU[LNQR]|HYPH|NFP|-[LR]RB-|UNC
        | [^\w\s]+)""",
    re.VERBOSE,
)
# Brown's "nn-tl" and "ppss+md", the BNC's "NN1-VVB", Penn's "PRP$" and TreeTagger's "IN/that".
_EXTRAS = re.compile(r"(?<=\w)[-+|/$*@%].*")
_BE = frozenset("be am is are was were been being 's 're 'm ’s ’re ’m".split())


@lru_cache(2000)
def meaning(tag: str) -> str | None:
    """None for what is no tag of these sets."""
    found = _TAGS.fullmatch(tag.upper()) or _TAGS.fullmatch(_EXTRAS.sub("", tag.upper()))
    return found.lastgroup if found and tag != "_" else None


def part_of_speech(form: str, tag: str | None) -> str:
    """A token's `pos`. Where the tag is missing or strange, the tagger will decide."""
    pos = meaning(tag or "") or UNTAGGED
    if pos == _AUXILIARY:  # it is also the copula's tag; the analysis tells the two apart
        return "v" if form.lower() in _BE else FUNCTION_WORD
    return FUNCTION_WORD if form.lower() in {"not", "n't", "n’t"} else pos
