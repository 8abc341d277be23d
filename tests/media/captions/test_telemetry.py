"""Machine data in a subtitle track is never published, and real subtitles are."""

import pytest

from media.captions.embedded import extract_captions
from media.captions.telemetry import is_telemetry
from media.planning import make_plan
from tests.support.clips import subtitled_clip

MACHINES = [
    "F/2.8, SS 500, ISO 100, EV 0, GPS (12.345{n}, 45.6780, 19), D 4.2m, H 30.1m",
    '<font size="28">FrameCnt: {n}, DiffTime: 33ms\n2024-05-01 12:00:0{n}.123\n[iso: 100] '
    "[color_md: default] "
    "[latitude: 12.34567{n}] [longitude: 45.678000] [rel_alt: 1.300 abs_alt: 30.1]</font>",
    "$GPRMC,12351{n},A,4807.038,N,01131.00{n},E,022.4,084.4,230394,003.1,W*6A",
    "N48°51'2{n}\" E2°17'40\"",
    "Breite 48,857{n} Länge 2,2950 Höhe 35 m",
    "纬度 48.857{n} 经度 2.2950",
    '{{"lat": 48857700{n}, "lon": 22950000, "fix": "good"}}',
    "The aircraft is now at latitude 48.8577{n} and longitude 2.29500, and all of its systems are well",
    "2024-05-01 12:00:0{n}",
    "alt 30.{n}m speed 4.2m/s",
    "Altitude: {n} m Speed: 12 km/h ISO 100 Battery 90%",
    "Lat: 51.50123{n}",
    '<gps lat="51.50123{n}" lon="-0.141234"/>',
    "30U XC 9830{n} 09412",
    "0a1f{n}c93be77d04455f2aa91",
]
PEOPLE = [
    ["Day {n}: my GPS says 12.5 km to Oslo."],
    ["{n} times 3 is 1{n}"],
    ["{n}"],
    ["We met at 48.8577, 2.2950.", "It was raining.", "Nobody else came.", "So we left."],
    ["In 1969, 3 men flew 384,400 km.", "It cost 12.50, or 15.00", "0.5 plus 0.25 is 0.75", "Dial 1 2 3 4 5"],
    ["价格是12.5元，不是13.5元。", "我们在北纬39.9042，东经116.4074。", "好的。", "再见。"],  # noqa: RUF001
    ["1, 2, 3, 4, 5, 6, 7, 8", "Now the arms"],
    ["♪ La la la ♪"],
]


def cues(lines, count=4):
    return [lines[n % len(lines)].format(n=n) for n in range(count)]


@pytest.mark.parametrize("line", MACHINES)
def test_telemetry_is_known_by_its_form(line):
    assert is_telemetry(cues([line]))
    assert is_telemetry(cues([line], 10) + ["No signal"] * 100)


@pytest.mark.parametrize("lines", PEOPLE, ids=lambda lines: lines[0][:12])
def test_subtitles_may_mention_places_and_numbers(lines):
    assert not is_telemetry(cues(lines))


def test_a_position_is_telemetry_though_the_street_beside_it_changes():
    assert is_telemetry(
        [f"51.501{n}, -0.1412 {street} Street" for n, street in enumerate(["Old", "High", "Mill"])]
    )


def test_one_cue_is_telemetry_unless_it_is_a_sentence():
    assert is_telemetry(["Latitude 51.501234 North, Longitude 0.141234 West, source GPS"])
    assert not is_telemetry(["Version 2.1 vs 2.2"])
    assert is_telemetry(cues(MACHINES, 1))
    assert not is_telemetry(["We all met at the old tower, at 48.8577, 2.2950."])


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "mov_text"), ("a.mkv", "ass")])
def test_a_drones_track_is_withheld_with_a_warning_and_the_other_kept(tmp_path, name, codec):
    source = subtitled_clip(tmp_path / name, codec, cues(MACHINES[:1]), cues(PEOPLE[0]))
    (caption,), (warning,) = extract_captions(make_plan(source, (144,)), source, tmp_path)
    assert caption.vtt.count("km to Oslo") == 4
    assert "machine data" in warning
    assert "45.678" not in caption.vtt + warning
