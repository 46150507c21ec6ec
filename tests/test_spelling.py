"""Tokens of damaged and informal text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wsddb.documents import Document
from wsddb.text import spelling
from wsddb.text.parts import parts
from wsddb.text.tokens import tokenise

WORDS = set(
    """government govern development well-known walking going cabin cabing larking climate change
    monday so soon on color without with out loging""".split()
)


def tokens_of(text):
    return tokenise([text], lambda chunk: spelling.cut(chunk, WORDS.__contains__))


def described(text):
    """Each token's word, followed by its slice of the text where that differs."""
    tokens = tokens_of(text)
    found = zip(tokens.word, tokens.start, tokens.end, strict=True)
    pairs = [(tokens.words[word], text[start:end]) for word, start, end in found]
    return " ".join(a if a == b.lower() else f"{a}={b}" for a, b in pairs)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "fish &amp; chips &amp;amp; peas &amp x",
            "fish and=&amp; chips and=&amp;amp; peas and=&amp x",
        ),
        ("don&#39;t caf&eacute; &gt;:( AT&T;", "do n't=n&#39;t cafe=caf&eacute; : ( at&t ;"),
        ("&quot;a&nbsp;b&quot;", "``=&quot; a b ''=&quot;"),
        ('a<br />b<BR>c<a href="x y">d</a>&lt;br/&gt;e', "a b c d e"),
        ("a<b and c>d <your name>", "a b and c d your name"),
        ("donâ€™t cafÃ©â€™s", "do n't=nâ€™t cafe=cafÃ© 's=â€™s"),
        ("don‚Äôt donÃ¢â‚¬â„¢t", "do n't=n‚Äôt do n't=nÃ¢â‚¬â„¢t"),
        ("â€œgoodâ€ fineðŸ˜€ “café”", "``=â€œ good ''=â€ fine ``=“ cafe=café ''=”"),
        ("govern- ment govern-\n\nment", "government=govern- ment government=govern-\n\nment"),
        ("develop¬\nment with- out", "development=develop¬\nment without=with- out"),
        ("well- known col- or", "well-known=well- known color=col- or"),
        ("pre- and so- on no- no- no", "pre --=- and so --=- on no --=- no --=- no"),
        ("dont Im thats youre IM", "do n't=nt i 'm=m that 's=s you 're=re im"),
        ("cant wont its ill were", "can=ca n't=nt will=wo n't=nt its ill were"),
        ("his wont, the cant", "his wont , the cant"),
        ("walkin' walkin Goin", "walking=walkin' walking=walkin going=Goin"),
        ("'a cabin' Larkin login", "``=' a cabin ''=' larkin login"),
        ("#ClimateChange #monday #climatechange", "climate change monday climate change"),
        ("#tbt #fade00 @monday", "<address>=#tbt <address>=#fade00 <address>=@monday"),
        ("a.org/b#monday", "<address>=a.org/b#monday"),
    ],
)
def test_tokens(text, expected):
    assert described(text) == expected


def test_line_break_tags_end_sentences_and_paragraphs():
    tokens = tokens_of("One.<br />Two<br /><br />three")
    assert (tokens.sentence.tolist(), tokens.paragraph.tolist()) == ([0, 0, 1, 2], [0, 0, 0, 1])


BITS = [
    *"govern ment dont cant the walkin #monday #A9 &amp; &#39; &#x301; &#0; &lt; <br> <a".split(),
    *"b=c> â€™ â€ Ã© Ã ðŸ ‚Äô İ ß".split(),
    *"- \n\r'’¬\xad\xa0#&;",
]


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(BITS) | st.characters(codec="utf-8"), max_size=15).map("".join))
def test_tokens_are_in_order_and_inside_the_text(text):
    tokens = tokens_of(text)
    assert all(tokens.start < tokens.end)
    assert all(tokens.end[:-1] <= tokens.start[1:])
    assert all(tokens.end <= len(text))


def test_skipped_spans_are_blank_and_offsets_hold():
    document = Document("a", "head\r\nA dog [1] ran", skipped=[(12, 15), (0, 5), (2, 6)])
    assert [part.text for part in parts(document, 1000)] == ["    \r\nA dog     ran"]
