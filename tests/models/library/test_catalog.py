from models.library.catalog import find_videos
from models.videos import Video

TITLES = [
    "École d’été",
    "Привет, МИР",
    "100% [raw]_cut?",
    "100 x raw cut",
    "Ü*ber (2.0)",
    "Übber 210",
    "ΟΔΟΣ",
    "Cafe\u0301 in Łódź",
    "STRASSE ﬁlm",
]


def test_search_ignores_case_and_accents_in_any_script_and_takes_symbols_literally(database):
    for title in TITLES:
        Video.create(title=title)
    searches = {
        "éCOLE ÉTÉ": [0],
        "мир привет": [1],
        "100%": [2],
        "]_": [2],
        "RAW": [2, 3],
        "ü*b": [4],
        "ecole d'ete": [0],
        "café LODZ": [7],
        "cafe": [7],
        "straße film": [8],
        "οδός": [6],
        "ü?b": [],
        "ü.b": [],
        "[ü]": [],
        "ü\\": [],
        "οδος": [6],
        "% " * 250: [2],
    }
    for search, expected in searches.items():
        assert sorted(TITLES.index(video.title) for video in find_videos(search=search)[0]) == expected, (
            search
        )


def test_search_reads_descriptions_and_file_names_and_follows_plain_sql(database, monkeypatch):
    monkeypatch.setattr("models.library.search.BATCH", 2)
    for number in range(5):
        Video.create(title=f"Talk {number}", filename=f"IMG_{number}.MOV", description="Über\nBienen")

    def titles(search):
        return sorted(video.title for video in find_videos(search=search)[0])

    assert len(titles("uber bienen")) == 5
    assert titles("talk img_3.mov") == ["Talk 3"]
    database.execute_sql("UPDATE videos SET description = 'Wespen' WHERE title = 'Talk 3'")
    database.execute_sql("INSERT INTO videos (id, title) VALUES ('new', 'Wéspen')")
    assert titles("wespen") == ["Talk 3", "Wéspen"]
    assert len(titles("bienen")) == 4
