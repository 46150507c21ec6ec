"""Where a database is: a SQLite file, or what libpq needs to reach a server."""

import os
import re
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from wsddb.errors import InputError, missing_extra

_EXAMPLE = "postgresql://user@host/database"
_MALFORMED = (
    f"The database URL is malformed. Write {_EXAMPLE}, with any options after one '?', and "
    "encode a password's @ / % and spaces as %40 %2F %25 and %20."
)
_SCHEME = re.compile(r"\Apostgres(ql)?(\+\w+)?://")
_KEYWORDS = re.compile(r"(host|hostaddr|port|dbname|user|password|service)\s*=[^/\\]*(\s|$)|host=/")
# A mistyped URL must not become a file name: it may hold a password.
_NO_FILE = re.compile(
    r"://|^\W*(\w+=)?(postgres\w*|sqlite)(\+\w+)?:|^postgres.*@|password\s*=|:[^/\\]*@", re.I
)
# Where a slip has made libpq read a password as something else, which messages would show.
_STRAY = {"host": r"[^,]@|=", "dbname": r"[@=]", "user": r"[:=]", "port": r"[^\d,]"}


@dataclass(frozen=True)
class Address:
    """It prints without its password, also in Dask's logs."""

    file: Path | None = None
    server: tuple[tuple[str, str], ...] = ()  # libpq's keywords and their values

    @classmethod
    def parse(cls, given: str | os.PathLike[str] | None) -> Address:
        """From a URL or a SQLite path; by default `WSDDB_URL`, then the user's data folder."""
        name = os.fspath(given or os.environ.get("WSDDB_URL") or data_folder() / "wsddb.db")
        if _SCHEME.match(name) or _KEYWORDS.match(name):
            return cls(server=_server(_SCHEME.sub("postgresql://", name)))
        if not _NO_FILE.search(name):
            return cls(file=Path(name).expanduser().absolute())
        try:
            url = make_url(name)
        except ArgumentError, ValueError:
            raise InputError(_MALFORMED) from None
        if url.get_backend_name() != "sqlite":
            raise InputError(f"wsddb works on SQLite and PostgreSQL. Give a path or {_EXAMPLE}")
        if url.database in {None, "", ":memory:"}:
            raise InputError("A SQLite database must be a file: give its path.")
        return cls.parse(url.database)

    def __repr__(self) -> str:
        if self.file:
            return str(self.file)
        given = dict(self.server)
        user, hosts, ports, name = (given.get(k, "") for k in ("user", "host", "port", "dbname"))
        places = ",".join(
            (f"[{host}]" if ":" in host else quote(host, safe="")) + (port and f":{port}")
            for host, port in zip_longest(hosts.split(","), ports.split(","), fillvalue="")
        )
        return f"postgresql://{user and f'{user}@'}{places}/{name}"


def _server(name: str) -> tuple[tuple[str, str], ...]:
    try:
        from psycopg import ProgrammingError
        from psycopg.conninfo import conninfo_to_dict
    except ImportError:
        raise missing_extra("postgres", "A PostgreSQL database") from None
    try:
        given = {key: str(value) for key, value in conninfo_to_dict(name).items()}
    except ProgrammingError, UnicodeError:  # libpq's message quotes what it could not read
        raise InputError(_MALFORMED) from None
    for key, value in given.items():
        if "password" not in key and re.search(_STRAY.get(key, r"(?i)password\s*="), value):
            cause = "is not a number" if key == "port" else "has a stray character"
            raise InputError(_MALFORMED.replace(".", f": its {key} {cause}.", 1))
    return tuple(sorted(given.items()))


def data_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("wsddb", appauthor=False)
