"""Every failure that a user can mend. Each message names the cause and the remedy."""

import re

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


class SkippedFilesError(InputError):
    """Some files could not be read. The others were stored, as `run`."""

    def __init__(self, problems: list[str], run: int | None) -> None:
        super().__init__("\n".join(problems))
        self.problems = list(map(without_passwords, problems))
        self.run = run
