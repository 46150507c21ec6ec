"""One database for all the tests of a file that store nothing."""

import shutil

from conftest import copied

import wsddb


def shared_database(request, tiny_sqlite, tmp_path_factory, stock):
    """The address of a tiny one that `stock` has filled, of the kind in the fixture's parameter."""
    path = shutil.copy(tiny_sqlite, tmp_path_factory.mktemp("shared"))
    with wsddb.open(path) as db:
        stock(db)
    return path if request.param == "sqlite" else copied(path, request.getfixturevalue("server"))
