"""The tokens of rates, which must be the same in every release."""

import re

from hypothesis import example, given, settings
from hypothesis import strategies as st

from wsddb.counting import token_starts

DEFINITION = re.compile(
    r"https?://\S+|[^\W_]+(?:(?:['’‐\-\xad]|(?<=\d)[.,:](?=\d))[^\W_]+|[\u0300-\u036f]+[^\W_]*)*"
)
PIECES = [*"aé字19²٣_ \n'’‐-\xad.,:/\u0301\u0308\0\ud800😀", "http://", "https://"]


@settings(max_examples=1000, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
@example("e\u0301\u0308-a -\u0301a 1\u0301.2 a-http://b/http://c/d http:// 3.5:1,a")
def test_tokens_are_those_of_their_definition(text):
    assert token_starts(text).tolist() == [each.start() for each in DEFINITION.finditer(text)]


def test_a_token_is_skipped_if_it_starts_in_a_skipped_span():
    assert token_starts("don't go to-day, 3.5", [(2, 10)]).tolist() == [0, 17]
