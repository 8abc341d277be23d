from models.database import db, open_database
from models.library.catalog import find_videos
from models.library.listed import listed_videos
from models.library.search_index import prune_index
from models.schema import migrate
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


def test_common_words_find_what_rare_ones_do_page_by_page(database, monkeypatch):
    for number in range(7):
        Video.create(title=f'Talk {number} "東京都"', size=number)

    def pages(**options):
        found = (
            find_videos(search='東京都" talk', sort="size", page=n, per_page=3, **options) for n in (1, 2, 3)
        )
        return [([video.size for video in videos], total) for videos, total in found]

    assert pages() == (expected := [([6, 5, 4], 7), ([3, 2, 1], 7), ([0], 7)])
    monkeypatch.setattr("models.library.catalog.FEW", 2)
    monkeypatch.setattr("models.library.search_index.MOST_CANDIDATES", 2)
    assert pages() == expected
    assert pages(counts_all=False) == [([6, 5, 4], 4), *expected[1:]]


def test_the_index_forgets_what_was_changed_or_deleted(database):
    for video_id in "ab":
        Video.create(id=video_id, title="Before")
    assert find_videos(search="before")[1] == 2
    Video.update(title="After").execute()
    Video.delete_by_id("b")
    assert (find_videos(search="before")[1], find_videos(search="after")[1]) == (0, 1)
    prune_index()
    assert database.execute_sql("SELECT video_id, text FROM search_index").fetchall() == [("a", "after\n\n")]


def test_postgres_migrates_and_searches_where_extensions_are_forbidden(postgres):
    open_database(url := postgres.new_database())
    with db.connection_context():
        db.execute_sql("CREATE ROLE tenant LOGIN; GRANT ALL ON SCHEMA public TO tenant")
    db.close_all()
    open_database(url.replace("onereel@", "tenant@"))
    migrate()
    Video.create(title="Harbour")
    assert find_videos(search="arbo")[1] == 1
    assert not db.execute_sql("SELECT 1 FROM pg_extension WHERE extname = 'pg_trgm'").fetchall()
    db.close_all()


def test_a_viewer_searches_no_file_names_and_folds_one_batch_at_most(database, monkeypatch):
    monkeypatch.setattr("models.library.search.BATCH", 2)
    for _ in range(5):
        Video.create(title="Talk", filename="secret.mov", visibility="public", manifest_url="x")
    assert listed_videos(1, 10, "talk")[1] == 5
    assert Video.select().where(Video.search_text.is_null()).count() == 3
    assert (find_videos(search="secret")[1], listed_videos(1, 10, "secret")[1]) == (5, 0)
