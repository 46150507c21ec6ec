"""What Brown's tags mean for WordNet."""

from wsddb.wordnet.lexicon import ADJECTIVE, ADVERB, NOUN, VERB
from wsddb.wordnet.morphology import Inflection


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


BE = _tags("be bed bedz beg bem ben ber bez")
HAVE = _tags("hv hvd hvg hvn hvz")
DO = _tags("do dod doz")
PROPER_NOUNS = _tags("np nps")
NOUNS = _tags("nn nns nr nrs") | PROPER_NOUNS
MAIN_VERBS = _tags("vb vbd vbg vbn vbz")
VERBS = MAIN_VERBS | BE | HAVE | DO
FINITE = VERBS - _tags("vbg vbn beg ben hvg hvn") | {"md"}
ADJECTIVES = _tags("jj jjr jjs jjt ap od cd")
ADVERBS = _tags("rb rbr rbt rn ql qlp")
DETERMINERS = _tags("at dt dti dts dtx pp$ abn abx wp$ $")
SUBJECT_PRONOUNS = _tags("pps ppss ex")
OBJECT_PRONOUNS = _tags("ppo ppl ppls pn")
NOUN_PHRASE = DETERMINERS | ADJECTIVES | NOUNS

POS = {
    tag: pos
    # "fw" is a foreign word, which is the tagger's guess for many that it has never seen.
    for pos, tags in (
        (NOUN, NOUNS | {"fw", "nil"}),
        (VERB, VERBS),
        (ADJECTIVE, ADJECTIVES | {"abl", "abn"}),
        (ADVERB, ADVERBS | {"rp"}),
    )
    for tag in tags
}
INFLECTION = {
    **dict.fromkeys(_tags("nns nps nrs vbz"), Inflection.S),
    **dict.fromkeys(_tags("vbd vbn"), Inflection.ED),
    **dict.fromkeys(_tags("jjr rbr"), Inflection.ER),
    **dict.fromkeys(_tags("jjt rbt"), Inflection.EST),
    "vbg": Inflection.ING,
}
