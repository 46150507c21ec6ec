"""Every failure that a user can mend. Each message names the cause and the remedy."""

import re
from collections.abc import Sequence

_PASSWORDS = re.compile(
    r"""(:/+[^\s:/@]*:) .* (?=@)                # in a URL, whatever characters it holds
      | (:)(?!/) [^\s]+ (?=@)                   # user:password@host, in what is not quite a URL
      | (password\s*=\s*) (?:'[^']*'|\S+)       # a URL's option, or libpq's keyword""",
    re.IGNORECASE | re.VERBOSE,
)


def without_passwords(text: str) -> str:
    return _PASSWORDS.sub(r"\1\2\3***", text)


class WsddbError(Exception):
    """The base of all errors that wsddb raises on purpose."""

    def __init__(self, message: str, advice: str = "") -> None:
        """`advice` is for someone at the command line, which shows it after the message."""
        self.advice = without_passwords(advice)
        # Messages quote what the user gave, and that may be a URL in the wrong place.
        super().__init__(without_passwords(message))

    def with_advice(self) -> str:
        return f"{self} {self.advice}".rstrip()


class InputError(WsddbError):
    """A file, option or name that cannot be used."""


class DatabaseError(WsddbError):
    """The database cannot be reached, is not wsddb's, or refused the work."""


class DataError(WsddbError):
    """WordNet, a corpus, a model or an optional package is not available."""


def missing_extra(extra: str, purpose: str) -> DataError:
    return DataError(
        f"{purpose} needs the '{extra}' extra. In wsddb's folder, run: pip install \".[{extra}]\""
    )


class SeveralError(InputError):
    """A line for each of several faults, each of which may have its own advice."""

    def __init__(self, errors: Sequence[InputError]) -> None:
        self._errors = errors
        self.problems = list(map(str, errors))
        super().__init__("\n".join(self.problems))

    def with_advice(self) -> str:
        return "\n".join(each.with_advice() for each in self._errors)


class SkippedFilesError(SeveralError):
    """Some files could not be read. The others were stored, as `run`."""

    def __init__(self, errors: Sequence[InputError], run: int | None) -> None:
        super().__init__(errors)
        self.run = run
