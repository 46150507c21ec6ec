"""Every failure that a user can mend. Each message names the cause and the remedy."""


class WsddbError(Exception):
    """The base of all errors that wsddb raises on purpose."""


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
        self.problems = problems
        self.run = run
