import pytest
from conftest import command, on_postgresql, rows, run_texts, write

import wsddb
from wsddb import InputError


def members(db, name):
    found = rows(db, f"SELECT sense FROM field_senses WHERE field = '{name}' ORDER BY sense")
    return " ".join(sense for (sense,) in found)


def test_a_field_is_senses_and_kinds_less_exclusions(db):
    run_texts(db, a="The hound has a cat. We saw Lassie by the river bank. The dog has a leaf.")
    made = db.define_field(
        "Life", "river", kinds="organism.n.01", without="hound.n.01", without_kinds="flora"
    )
    assert (made.field, made.senses) == ("field:life", 6)
    assert (
        members(db, "life") == "animal.n.01 cat.n.01 dog.n.01 lassie.n.01 organism.n.01 river.n.01"
    )
    assert [line.text for line in db.find("field:life")] == ["cat", "Lassie", "river", "dog"]
    assert [line.text for line in db.find("leaf", near="field:life")] == ["leaf"]
    db.define_field("life", synonyms="dog.n.01")
    assert members(db, "life") == "dog.n.01 hound.n.01"


def test_a_field_goes_to_a_sheet_and_back(db, url):
    given = "pets bank --kinds animal.n.01 --synonyms factory --without-kinds dog -o pets.csv"
    assert "field:pets has 7 senses" in command("field", *given.split(), db=url).stderr
    command("field", "copy", "--file", "pets.csv", db=url)
    assert members(db, "copy") == members(db, "pets")
    command("field", "pets", "--delete", "--yes", db=url)
    assert [line.split()[0] for line in command("field", db=url).stdout.splitlines()] == [
        "field",
        "field:copy",
    ]


def test_a_bad_definition_leaves_the_field_as_it_was(make_database):
    with wsddb.open(make_database("sqlite", "tiny")) as db:
        db.define_field("pets", "cat")
        for options, message in (
            ({"sheet": write("a.csv", "sense\ndog\ndog.n.09\n")}, "a.csv, line 3: WordNet has no"),
            ({"sheet": write("b.csv", "sense,include\ndog,all\n")}, "line 2: include is sense"),
            ({"kinds": "bank"}, "'bank' has 3 senses"),
            ({"without": "dog"}, "at least one sense"),
            ({"senses": "dog", "without_kinds": "animal"}, "leave nothing"),
        ):
            with pytest.raises(InputError, match=message):
                db.define_field("pets", **options)
        with pytest.raises(InputError, match="letters, digits"):
            db.define_field("a/b", "dog")
        with pytest.raises(InputError, match=r"no field 'pest' \(there is: pets\)"):
            db.find("field:pest")
        assert members(db, "pets") == "cat.n.01"


@on_postgresql
def test_each_member_has_fields_of_their_own(team):
    keeper, ana, ben = map(team, ("keeper", "ana", "ben"))
    run_texts(keeper, a="The dog has a cat.")

    def found(db, name):
        return [line.text for line in db.find(name)]

    ana.define_field("pets", "dog")
    assert found(ben, "field:pets") == ["dog"]
    with pytest.raises(InputError, match="is ana's"):
        ben.delete_field("pets")
    for _ in range(2):
        ben.define_field("pets", "cat")
    assert (found(ben, "field:pets"), found(ben, "field:ana/pets")) == (["cat"], ["dog"])
    with pytest.raises(InputError, match="field:ana/pets or field:ben/pets"):
        keeper.find("field:pets")
