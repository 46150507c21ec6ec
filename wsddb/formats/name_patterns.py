"""Metadata in a path, by a pattern such as `{genre}/{year}-{author}.txt`."""

import re
import unicodedata

from wsddb.errors import InputError

_FIELD = re.compile(r"\{([^{}]*)\}|\*")
_MOST_FIELDS = 8  # a name that does not fit is tried in every way of cutting it


class NamePattern:
    """Matches the end of a path. `*` and `{}` stand for a part that is not wanted."""

    def __init__(self, pattern: str) -> None:
        pattern = unicodedata.normalize("NFC", pattern).replace("\\", "/").removeprefix("./")
        pieces = _FIELD.split(pattern.lstrip("/"))
        literals, self._keys = pieces[::2], [(key or "").strip() for key in pieces[1::2]]
        named = [key.lower() for key in self._keys if key]
        if (
            not 0 < len(named) == len(set(named))
            or len(self._keys) > _MOST_FIELDS
            or re.search("[{}]", "".join(literals))
            or not all(literals[1:-1])
        ):
            raise InputError(
                f"The name pattern '{pattern}' needs 1 to {_MOST_FIELDS} different keys in braces, "
                "with something between each two, as in {year}-{president}.txt"
            )
        ending = r"(?:\.gz)?" if "." in literals[-1] else r"(?:\.\w+)?(?:\.gz)?"
        body = "([^/]+?)".join(map(re.escape, literals))
        self._pattern = re.compile(rf"(?:^|/){body}{ending}\Z", re.IGNORECASE)

    def fields(self, path: str) -> dict[str, str] | None:
        match = self._pattern.search(path)
        return match and {k: v for k, v in zip(self._keys, match.groups(), strict=True) if k}
