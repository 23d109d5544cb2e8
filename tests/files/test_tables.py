import pytest

from fraglab.errors import UserError
from fraglab.files.tables import Table


def table(tmp_path, text):
    (path := tmp_path / "log.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return Table(path, ("run", "kills"))


@pytest.mark.parametrize(
    ("text", "kills"),
    [
        ("run,kills\n1,1.125\n", [1.125]),
        ("run;kills\n1;1,125\n", [1.125]),
        ("run;kills\n1;1.125\n2;0.5\n", [1.125, 0.5]),
        ('run,kills\n1,"1,125"\n2,"0,5"\n', [1.125, 0.5]),
        ("run\tkills\n1\t−2,5E+01\n", [-25]),
    ],
)
def test_the_decimal_mark_is_the_files_own(text, kills, tmp_path):
    assert [row.number("kills") for row in table(tmp_path, text).rows()] == kills


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('run,kills\n1,"1,125"\n', "line 2: 'kills' is '1,125', which may be thousands"),
        ("run;kills\n1;2,5\n\n2;1.125\n", "line 4: 'kills' is '1.125', which may be thousands"),
        ("run,kills\n1,NaN\n", "line 2: 'kills' should be a number, but is 'NaN'"),
        ("run,kills\n1,\n", "line 2: 'kills' should be a number, but is empty"),
        ("run,kills\n1,2,5\n", "line 2: it has 3 cells, but there are 2 columns"),
        ('run,kills,notes\n1,2,"oops\n2,3,\n', "line 2: a quote or a cell does not end"),
        ("run,frags\n1,2\n", "no column 'kills'"),
        ("run,kills,Kills\n1,2,3\n", "the column 'kills' 2 times"),
        ("run,kills,notes\n1,2,très\n".encode("cp1252"), "not UTF-8"),
        (b"run,kills\n" + bytes(2 << 20), "a line of over 1 MB"),
    ],
    ids=range(10),
)
def test_what_cannot_be_read_for_sure_is_refused_with_its_line(text, cause, tmp_path):
    with pytest.raises(UserError, match=cause):
        [row.number("kills") for row in table(tmp_path, text).rows()]


@pytest.mark.parametrize(
    ("saved", "added"),
    [
        ("", "run,kills\n2,0.25\n"),
        ("run,kills\n1,4", "\n2,0.25\n"),
        ("Kills;notes;Run\r\n4;x;1\r\n", "0,25;;2\r\n"),
        ("run;kills\n1;4.5\n", "2;0.25\n"),
        (',run,kills\n0,1,"4,5"\n', ',2,"0,25"\n'),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_row_is_added_in_the_files_own_form(saved, added, encoding, tmp_path):
    log = table(tmp_path, f"\ufeff{saved}".encode(encoding))
    log.append([{"run": 2, "kills": 0.25}])
    assert log.path.read_bytes().decode(encoding) == f"\ufeff{saved}{added}"
