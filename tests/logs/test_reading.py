import gzip
import json
import re
from datetime import UTC, datetime

import pyarrow as pa
import pytest
from pyarrow import parquet

from playtell_core.errors import Invalid
from tests.logs.scenes import as_csv, decisions, read, save

SPEC = """
game: log
actions: [hit, run]
features: {hp: {min: 0, max: 5000}, level: ["01", "1", none, "yes", "76561198000000001", "76561198000000002"]}
"""
NOON = datetime(2026, 3, 14, 12, tzinfo=UTC).timestamp()


def column(tmp_path, name, cells, spec=SPEC, delimiter=",", **settings):
    rows = [{"player": "p", "action": "hit", name: cell} for cell in cells]
    return [row[name] for row in read(save(tmp_path / "log.csv", as_csv(rows, delimiter=delimiter)), spec, **settings)]


def test_ids_keep_every_digit(tmp_path):
    ids = ["76561198000000001", "007", "7", "1e5", "NA", "null", "1.10"]
    assert column(tmp_path, "player", ids) == ids
    lines = save(tmp_path / "log.jsonl", '{"player": 76561198000000001, "action": "hit"}')
    parquet.write_table(pa.table({"player": [76561198000000001], "action": ["hit"]}), tmp_path / "log.parquet")
    assert read(lines)[0]["player"] == read(tmp_path / "log.parquet")[0]["player"] == "76561198000000001"


def test_category_values_stay_as_written(tmp_path):
    values = ["01", "1", "none", "yes", "76561198000000002"]
    assert column(tmp_path, "level", [*values, "", "NA", "76561198000000003"]) == [*values, None, None, None]
    assert column(tmp_path, "region", ["NA", "EU", "null", ""], spec=None) == ["NA", "EU", "null", None]
    assert column(tmp_path, "reply", ["none", "yes", "no"], spec=None) == ["none", "yes", "no"]
    assert read(save(tmp_path / "log.jsonl", '{"player": "p", "action": "hit", "reply": "yes"}'))[0]["reply"] == "yes"


def test_an_empty_number_is_unknown_and_not_zero(tmp_path):
    assert column(tmp_path, "hp", ["0", "", "NA", "null", " ", "12"]) == [0, None, None, None, None, 12]


def test_the_user_settles_an_open_decimal_mark(tmp_path):
    with pytest.raises(Invalid, match=r'row 3: hp: "1,234" could have .* --decimal'):
        column(tmp_path, "hp", ["5", "1,234"])
    with pytest.raises(Invalid, match=r'row 2: hp: "1.234" could have'):
        column(tmp_path, "hp", ["1.234"], delimiter=";")
    assert column(tmp_path, "hp", ["1,234"], decimal=",") == [1.234]
    assert column(tmp_path, "hp", ["1,234"], decimal=".") == [1234]
    assert column(tmp_path, "hp", ["1.234"]) == [1.234]


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-14T12:00:00Z",
        "2026-03-14 13:00:00+01:00",
        "2026-03-14 12:00:00 UTC",
        "2026-03-14 12:00",
        "14.03.2026 12:00",
        "3/14/2026 12:00 PM",
        "14/03/2026 12:00:00",
        int(NOON),
        int(NOON * 1000),
    ],
)
def test_times_in_their_usual_forms(tmp_path, text):
    assert column(tmp_path, "time", [text, ""]) == [NOON, 0]


def test_the_user_settles_an_open_date(tmp_path):
    with pytest.raises(Invalid, match=r'row 2: time: "01/02/2026" could have its day or its month first'):
        column(tmp_path, "time", ["01/02/2026"])
    february = datetime(2026, 2, 1, tzinfo=UTC).timestamp()
    assert column(tmp_path, "time", ["01/02/2026"], time_format="%d/%m/%Y") == [february]


def test_options_come_from_json_or_from_the_legal_actions(tmp_path):
    options = [{"action": "hit", "id": "e7", "factors": {"risk": 2}}, {"action": "hit", "id": "e9"}]
    rows = [
        {"player": "p", "action": "hit", "choice": "e9", "legal": "", "options": json.dumps(options)},
        {"player": "p", "action": "run", "choice": "", "legal": "run | hide", "options": ""},
    ]
    first, second = read(save(tmp_path / "log.csv", as_csv(rows)))
    assert (first["options"], first["factors"], second["options"]) == (["e7", "e9"], [[2], [0]], ["run", "hide"])
    parquet.write_table(pa.table({"player": ["p"], "action": ["run"], "legal": [["run", "hide"]]}), tmp_path / "l")
    assert read(tmp_path / "l")[0]["options"] == ["run", "hide"]


def test_an_option_without_a_factor_has_0_in_parquet_too(tmp_path):
    options = [{"action": "hit", "factors": {"risk": 2.0}}, {"action": "run", "factors": {"gain": 1.0}}]
    parquet.write_table(pa.Table.from_pylist([{"player": "p", "action": "hit", "options": options}]), tmp_path / "l")
    assert read(tmp_path / "l")[0]["factors"] == [[0, 2], [1, 0]]


def test_interleaved_games_keep_their_order_and_can_be_picked(tmp_path):
    path = save(tmp_path / "log.csv", "game,player,action,hp\na,p1,hit,3\nb,p2,run,\na,p3,hit,5\n")
    assert [(row["game"], row["player"], row.get("hp")) for row in read(path)] == [
        ("a", "p1", 3),
        ("b", "p2", None),
        ("a", "p3", 5),
    ]
    assert [row["player"] for row in read(path, game="a")] == ["p1", "p3"]
    with pytest.raises(Invalid, match='no rows of the game "c", only of "a", "b"'):
        read(path, game="c")


def test_a_log_without_games_is_named_after_its_file(tmp_path):
    path = save(tmp_path / "sky.raid.CSV.gz", gzip.compress(b"player,action\np,hit\n"))
    assert (read(path)[0]["game"], read(path, game="duel")[0]["game"]) == ("sky.raid", "duel")


def test_another_encoding_is_named_by_flag(tmp_path):
    path = save(tmp_path / "log.csv", "player,action\np,hit\nZoë,hit\n".encode("cp1252"))
    with pytest.raises(Invalid, match=r"row 3: is not UTF-8 text.*--encoding"):
        read(path)
    assert read(path, encoding="cp1252")[1]["player"] == "Zoë"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", ": is empty"),
        ("player,action\n", ": has no decisions"),
        ("player,action", ": has no decisions"),
        (
            "user,action\np,hit\n",
            ': has no player column among "user", "action"; say which it is with --column player=',
        ),
        ("player,action,hp,HP \np,hit,1,2\n", ': columns 3 and 4 are both "HP"'),
        ("Title\n\nplayer,action,hp\np,hit,1\n\n  \np,hit,high\n", ', row 7: hp: expected a finite number, got "high"'),
        ("player,action,hp\np,hit,nan\n", ", row 2: hp: expected a finite number, got nan"),
        ("player,action,hp\np,hit,1\np,hit,1,5\n", ", row 3: has 4 cells where the header has 3"),
        ("player,action,hp\np,hit,1\np,hi", ", row 3: has 2 cells where the header has 3"),
        ('player,action,level\np,hit,"1\np,run,1\n', ", row 2: its last cell runs on into the next row"),
        ("player,action\np,hit\n,hit\n", ", row 3: player: expected an id"),
        ("player,action\n7.65612E+16,hit\n", ', row 2: player: "7.65612E+16" is an id that has lost digits'),
        ("player,action,legal\np,hit,run\n", ', row 2: action: expected one of the options ("run"), got "hit"'),
        ("player,action,options\np,hit,[oops\n", ", row 2: options: expected JSON"),
        (f"player,action\np,hit\np,{'x' * 300}\np,hit\n", ", row 3: actions"),
        ("player,action,time\np,hit,noon\n", ', row 2: time: "noon" is not a time'),
        ("game,player,action\nlog,p,hit\n,p,hit\n", ", row 3: game: is empty"),
        ("game,player,action\nlogs,p,hit\n", ', row 2: no spec is for the game "logs"; did you mean "log"?'),
        ('{"player": "p", "action": "hit", "hp": NaN}', ", line 1: JSON has no NaN or infinity"),
        ('{"player": "p", "action": "hit", "hp": -Infinity}', ", line 1: JSON has no NaN or infinity"),
        ('{"player": "p", "action": "hit"}\n\n{"player": "p", "act', ", line 3: expected a whole JSON object"),
        (
            '{"player": "p", "action": "hit", "features": {"hp": "3"}}',
            ", line 1: features.hp: expected a finite number",
        ),
        ('[{"player": "p", "action": "hit"}]', ": is one JSON array"),
        (b"PK\x03\x04rest", ": is a workbook"),
        (b"PAR1 and no more", ": cannot be read"),
        (gzip.compress(as_csv(decisions()).encode(), mtime=0)[:-40], ": cannot be read"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_is_named_with_its_file_and_row(tmp_path, content, message):
    path = save(tmp_path / "log.csv", content)
    with pytest.raises(Invalid, match=re.escape(f"{path}{message}")):
        read(path, SPEC)


def test_rows_are_counted_rightly_far_into_a_file(tmp_path):
    lines = ["player,action,hp", *(["p" * 200 + ",hit,1"] * 999 + [" "]) * 12, "p,hit,high"]
    with pytest.raises(Invalid, match=f"row {len(lines)}: hp"):
        read(save(tmp_path / "log.csv", "\n".join(lines)), SPEC)
