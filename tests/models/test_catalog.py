from models.catalog import find_videos
from models.videos import Video

TITLES = [
    "École d’été",
    "Привет, МИР",
    "100% [raw]_cut?",
    "100 x raw cut",
    "Ü*ber (2.0)",
    "Übber 210",
    "ΟΔΟΣ",
]


def test_search_ignores_case_in_any_script_and_takes_symbols_literally(database):
    for title in TITLES:
        Video.create(title=title)
    searches = {
        "éCOLE ÉTÉ": [0],
        "мир привет": [1],
        "100%": [2],
        "]_": [2],
        "RAW": [2, 3],
        "ü*b": [4],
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
