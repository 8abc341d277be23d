# ruff: noqa: RUF001
import re
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from media.captions.code_pages import CODE_PAGES
from media.captions.parsing import caption_language, read_captions
from media.errors import UnusableMedia

CLEAN = """WEBVTT

00:00:01.000 --> 00:00:02.500
Où est l’été ?
<i>Déjà</i> fini…

01:02:03.040 --> 01:02:05.000
En
1984
"""
SRT = """1
00:00:01,000 --> 00:00:02,500
Où est l’été ?
<i>Déjà</i> fini…

2
01:02:03,040 --> 01:02:05,000
En
1984
"""
VTT = """WEBVTT - a title
Kind: captions

STYLE
::cue { color: red }

opening
00:01.000 --> 00:02.500
Où est l’été ?
<i>Déjà</i> fini…

NOTE for the translator,
on two lines

the year
01:02:03.040 --> 01:02:05.000
En
1984

NOTE the end
"""
ASS = r"""[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,1:02:03.04,1:02:05.00,Default,,0,0,0,,{\pos(1,2)}En\N1984
Comment: 0,0:00:00.00,0:00:09.00,Default,,0,0,0,,A remark
Dialogue: 0,0:00:00.00,0:00:09.00,Default,,0,0,0,,{\p1}m 0 0 l 9 9{\p0}
Dialogue: 0,0:00:01.00,0:00:02.50,Default,,0,0,0,,Où est l’été ?\N{\i1}Déjà{\i0} fini…
"""
SAVED = {
    "plain": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "crlf twice converted": lambda text: text.replace("\n", "\r\r\n"),
    "blank lines around": lambda text: f"\n\n{text}\n\n\n",
    "more blank lines": lambda text: text.replace("\n\n", "\n \n\n\n"),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "double spaced after a blank": lambda text: "\n" + text.replace("\n", "\n\n"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "no last line end": lambda text: text.rstrip(),
}


def srt(text):
    return f"1\n00:00:01,000 --> 00:00:02,000\n{text}\n"


def said(data, encoding=""):
    return read_captions(data, encoding).vtt.split("\n", 3)[3].rstrip("\n")


@pytest.mark.parametrize("text", [SRT, VTT, ASS], ids=["srt", "vtt", "ass"])
@pytest.mark.parametrize("way", SAVED)
def test_the_same_cues_however_it_was_saved(text, way):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"):
        is_too_little_to_go_by = (text, encoding) == (ASS, "cp1252")  # A few words, among much markup.
        named = encoding if is_too_little_to_go_by else ""
        assert read_captions(SAVED[way](text).encode(encoding), named).vtt == CLEAN, encoding


@pytest.mark.parametrize(
    "text",
    [
        SRT.replace("\n\n", "\n"),
        SRT.replace("\n\n2", "\n").removeprefix("1\n"),
        SRT.replace("?\n", "?\n\n").replace("500\n", "500\n\n"),
        SRT.replace(",", ".").replace(" --> ", "->").replace("01:02:03.040", "1:2:3.04"),
        SRT.replace("500\n", "500  X1:40 X2:600\n{\\an8}").replace("En", '<font color="red">En</font>'),
        SRT.replace("\n2\n", "\n2\n00:00:03,000 --> 00:00:04,000\n\n\ufeff3\n").replace("i>", "I>"),
    ],
)
def test_srt_as_it_is_typed(text):
    assert read_captions(text.encode()).vtt == CLEAN


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "© 2020 Søren"),
        ("cp1252", "Grüße aus Köln"),
        ("cp1252", "À côté, l’été"),
        ("cp1252", "NÃO É\nAção"),
        ("cp1252", "¿Qué pasó, señor?"),
        ("cp1250", "Zażółć gęślą jaźń"),
        ("iso8859_2", "Zażółć gęślą jaźń"),
        ("iso8859_2", "Máte právě čas? Přijďte později, děkuji vám. Její přítel říká, že přijde včas."),
        ("iso8859_2", "Môže byť, že už je dobré ráno."),
        ("cp1254", "İyi günler, nasılsın? Şişli"),
        ("cp1257", "Ačiū, labai gražu"),
        ("cp1251", "Привет, как дела?"),
        ("koi8_r", "Привет, как дела?"),
        ("cp1251", "Привіт, як справи? Їжак"),
        ("cp1250", "Šta ćeš, Đorđe?"),
        ("cp1253", "Καλημέρα, τι κάνεις;"),
        ("cp1253", "Άλλη μια φορά, καλημέρα σε όλους τους φίλους μας"),
        ("iso8859_7", "Άλλη μια φορά, καλημέρα σε όλους τους φίλους μας"),
        ("iso8859_7", "Καλημέρα σ’ όλους τους φίλους μας"),
        ("cp1255", "שלום, מה שלומך?"),
        ("cp1256", "مرحبا، كيف حالك؟"),
        ("cp874", "สวัสดีครับ ยินดีต้อนรับ"),
        ("cp932", "こんにちは、元気ですか"),
        ("cp949", "안녕하세요 반갑습니다"),
        ("gbk", "你好，今天天气很好"),
        ("gbk", "再见"),
        ("cp950", "你好，今天天氣很好"),
        ("cp1254", "Günaydın, nasılsın?"),
        ("cp1252", "Où est l’été ? Déjà fini"),
        ("mac_roman", "Grüße aus Köln"),
    ],
)
def test_a_code_page_is_found(encoding, text):
    captions = read_captions(srt(text).encode(encoding))
    assert captions.first_cues == [text] and captions.vtt.endswith(f"\n{text}\n")
    assert captions.encoding in CODE_PAGES


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "It’s a “café” — £5"),
        ("iso8859_2", "Příliš žluťoučký kůň"),
        ("cp1252", "café"),
        ("cp850", "Grüße aus Köln"),
        ("cp866", "Привет, как дела?"),
    ],
)
def test_a_named_encoding_overrides_the_guess(encoding, text):
    assert said(srt(text).encode(encoding), encoding) == text


@pytest.mark.parametrize(
    "text", ["We met at the café.", "Thank you, señor.", "It is 20° outside.", "I don´t know."]
)
def test_english_from_windows_with_a_rare_accent(text):
    plain = srt("I don't know, maybe we can ask Mom.") + srt("We'll be back after the break.")
    assert read_captions((plain * 10 + srt(text)).encode("cp1252")).first_cues == [text]


def test_a_named_encoding_must_exist_and_fit():
    for encoding, cause in {
        "klingon": "no text encoding",
        "hex": "no text encoding",
        "utf-8": "not valid",
    }.items():
        with pytest.raises(UnusableMedia, match=cause):
            said(SRT.encode("cp1252"), encoding)


@pytest.mark.parametrize(
    ("encoding", "usual"), [("utf-8", "Plain words. "), ("cp1252", "Der Bär ist müde, das ist schön. ")]
)
def test_a_character_that_comes_late_in_a_long_file_is_read_right(encoding, usual):
    assert said((srt(usual * 20_000) + srt("It’s “so”")).encode(encoding)).endswith("It’s “so”")


def test_the_first_cues_are_plain_text_that_would_show_a_wrong_encoding():
    def first_cues(*texts):
        return read_captions("\n".join(map(srt, texts)).encode()).first_cues

    assert first_cues("<i>a</i> < b", "c", "d" * 999, "e") == ["a < b", "c", "d" * 200]
    assert first_cues("a", "b", "c", "é", "d", "ü") == ["é", "ü"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (b"Just a transcript.", "no captions"),
        (b"WEBVTT\n", "no captions"),
        (b"PK\3\4", "not plain text"),
        (SRT.replace("01:02:05", "01:02:O5").encode(), "Line 7 has times"),
        (SRT.replace("\n\n", "\n").replace("040 --> 01:02:05", "4 -> 01:0x:05").encode(), "Line 6 has times"),
        (SRT.replace("01:02:05", "01:02:01").encode(), "line 7 ends before"),
        (SRT.replace("é", "\ufffd").encode(), "Line 3 has letters"),
        (SRT.encode().decode("cp1252", "ignore").encode(), "Line 3 has letters"),
        (SRT.encode() + b"\xe9", "not valid utf-8"),
        (SRT.encode("utf-16")[:-1], "not valid utf-16"),
        (ASS.replace("0:00:01.00", "soon").encode(), "soon"),
    ],
)
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(UnusableMedia, match=cause):
        read_captions(data)


@pytest.mark.parametrize(
    ("timing", "expected"),
    [
        ("00:00:00,200 --> 00:00:01,1000", "00:00:00.200 --> 00:00:02.000"),
        ("00:00:59,1000 --> 00:01:01,500", "00:01:00.000 --> 00:01:01.500"),
        ("00:00:58,000 --> 00:00:60,000", "00:00:58.000 --> 00:01:00.000"),
        ("00:00:00,2000 --> 00:00:01,1000", "00:00:00.200 --> 00:00:01.100"),
        ("00:00:00,200000 --> 00:00:01,100000", "00:00:00.200 --> 00:00:01.100"),
    ],
)
def test_a_time_that_was_rounded_up_is_carried(timing, expected):
    assert read_captions(f"1\n{timing}\nText\n".encode()).vtt == f"WEBVTT\n\n{expected}\nText\n"


@pytest.mark.parametrize(
    "line",
    [
        "10:30 -> 11:00 coffee",
        "10:30 -> lunch",
        "10:30 -> 11:00",
        "9:00 → 9:45",
        "10:30:00 --> 11:00:00 tea",
        "1:23.45 -> 1:22.10, a record",
        "1:23.456 -> 1:22.901",
    ],
)
@pytest.mark.parametrize("before", ["", "Today:\n", "2024\n"])
@pytest.mark.parametrize("numbers", [("1\n", "2\n"), ("", "")])
def test_times_in_a_cue_are_text(line, before, numbers):
    first, second = "00:00:01,000 --> 00:00:02,000", "00:00:03,000 --> 00:00:04,000"
    text = f"{numbers[0]}{first}\n{before}{line}\n\n{numbers[1]}{second}\n{line}\n"
    shown = line.replace(">", "&gt;")
    expected = f"WEBVTT\n\n{first}\n{before}{shown}\n\n{second}\n{shown}\n"
    assert read_captions(text.encode()).vtt == re.sub(r",(\d{3})", r".\1", expected)


def test_a_file_with_rough_times_alone_is_still_read():
    assert read_captions(b"0:01 -> 0:02\nOne\n0:03 -> 0:04\nTwo\n").cues == 2


def test_a_long_run_of_accents_is_normalised_in_short_pieces(monkeypatch):
    sizes, normalize = [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, text: sizes.append(len(text)) or normalize(form, text)
    )
    cue = "cafe\u0301 " * 100 + "a" + "\u0301\u0316" * 40_000
    captions = read_captions(f"1\n00:00:01,000 --> 00:00:02,000\n{cue}\n".encode())
    assert max(sizes) <= 200 and captions.vtt.count("caf\u00e9 ") == 100


def test_text_stays_text():
    text = "<script>a</script> 1 < 2 --> R&D &amp; {sic} C:\\New &copy"
    escaped = "&lt;script&gt;a&lt;/script&gt; 1 &lt; 2 --&gt; R&amp;D &amp; {sic} C:\\New &amp;copy"
    assert said(srt(text + "\0").encode()) == escaped


def test_webvtt_keeps_its_placing_and_voices():
    vtt = "WEBVTT\n\n00:00:01.000 --> 00:00:02.000 line:0 align:start\n<v Ann>Hi &lt;3</v>\n"
    assert read_captions(vtt.encode()).vtt == vtt


PIECES = [
    *SRT.splitlines(),
    *ASS.splitlines(),
    "WEBVTT",
    "NOTE",
    "-->",
    "<v ",
    ">",
    "&#10;",
    "&#0;",
    "\n",
    "\n\n",
]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=4)),
    st.sampled_from(["", "\n"]),
    st.binary(max_size=2),
)
def test_anything_is_refused_or_becomes_sound_webvtt(pieces, between, tail):
    with suppress(UnusableMedia):
        captions = read_captions((srt("a") + between.join(pieces)).encode() + tail)
        blocks = captions.vtt.rstrip("\n").split("\n\n")[1:]
        assert len(blocks) == captions.cues == captions.vtt.count("-->") and "\0" not in captions.vtt
        assert all(re.match(r"[\d:.]+ --> [\d:.]+.*\n.", block) for block in blocks)


def test_language_tags_are_standardised():
    assert caption_language("DE") == caption_language("deu") == ("de", "Deutsch")
    for text in ("english", "zz", "en/..", ""):
        with pytest.raises(UnusableMedia, match="not a language tag"):
            caption_language(text)
