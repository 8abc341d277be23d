"""A caption file's bytes as text. Any code page decodes to something, so the language is the judge."""

import json
import math
import re
import unicodedata
from collections.abc import Iterator
from operator import itemgetter

from charset_normalizer import from_bytes
from langcodes import Language

from media.errors import UnusableMedia

PUNCTUATION = "\xa0\xad‘’‚“”„«»–—…•·°€£№™©®²½¿¡ºª´\u200e\u200f"  # noqa: RUF001
WESTERN, CENTRAL, BALTIC = "cp1252", "cp1250 iso8859_2", "cp1257"
HAN = "\u3000-\u303f\u4e00-\u9fff\uff01-\uff5e♪"

# By language, or else by script: its usual code pages, the commonest first, and its letters beyond ASCII.
WRITING = {
    "ca": (WESTERN, "àçèéíïòóúü"),
    "cs": (CENTRAL, "áčďéěíňóřšťúůýž"),
    "da nb nn no": (WESTERN, "æøåé"),
    "de": (WESTERN, "äöüßé"),
    "en af eu ga id ms nl sw fil": (WESTERN, "àáâãäåçèéêëíîïñóôöøúûü"),
    "es gl": (WESTERN, "áéíñóúü"),
    "et": (BALTIC, "äöõüšž"),
    "fi sv": (WESTERN, "åäöé"),
    "fr": (WESTERN, "àâæçèéêëîïôœùûü"),
    "hr bs sl sr-Latn": (CENTRAL, "čćđšž"),
    "hu": (CENTRAL, "áéíóöőúüű"),
    "is fo": (WESTERN, "áæðéíóöøúýþ"),
    "it": (WESTERN, "àèéìòù"),
    "lt": (BALTIC, "ąčęėįšųūž"),
    "lv": (BALTIC, "āčēģīķļņšūž"),
    "pl": (CENTRAL, "ąćęłńóśźż"),
    "pt": (WESTERN, "àáâãçéêíóôõúü"),
    "ro": (CENTRAL, "ăâîşţ"),
    "ru bg": ("cp1251 koi8_r", "\u0430-\u044fё"),
    "sk": (CENTRAL, "áäčďéíĺľňóôŕšťúýž"),
    "sq": ("cp1250", "çë"),
    "sr-Cyrl mk": ("cp1251 cp1250", "\u0430-\u0448\u0452-\u045fčćđšž"),  # Often typed in Latin letters.
    "tr": ("cp1254", "âçğıİîöşûü"),
    "vi": ("cp1258", "àáâãèéêìíòóôõùúýăđĩũơư\u1ea0-\u1ef9"),
    "Arab": ("cp1256", "\u0600-\u06ff\u200c\u200d"),
    "Cyrl": ("cp1251", "\u0430-\u044fёє\u0456їўґ"),
    "Grek": ("cp1253 iso8859_7", "\u0386-\u03ce"),
    "Hans": ("gb18030 cp950", HAN),
    "Hant": ("cp950 gb18030", HAN),
    "Hebr": ("cp1255", "\u05b0-\u05f4"),
    "Jpan": ("cp932 euc_jp", HAN + "\u3040-\u30ff"),
    "Kore": ("cp949", "\uac00-\ud7a3\u3131-\u3163♪"),
    "Thai": ("cp874", "\u0e01-\u0e5b"),
}
STRANGERS_ALLOWED = 0.05  # Of the characters beyond ASCII: a foreign name now and then.
# No word has a capital after a small Greek or Cyrillic letter, or a letter of the scripts from Greek to
# Arabic after a Latin one. ASS writes its line breaks as `\N`.
MISSPELT = re.compile(
    r"[\u03ac-\u03ce\u0430-\u045f][\u0386-\u03ab\u0400-\u042f]|(?<!\\)[A-Za-z][\u0386-\u06ff]"
)


def decode(data: bytes, language: str, encoding: str = "") -> tuple[str, str]:
    """The text, and the name of its encoding."""
    try:
        # Captions start in ASCII as JSON does, so the same rule tells UTF-8, -16 and -32, marked or not.
        found = encoding or json.detect_encoding(data)
        text = data.decode(found)
        text.encode()  # Some codecs let lone surrogates through.
        return text, found
    except LookupError:
        raise UnusableMedia(f"There is no text encoding called “{encoding}”.") from None
    except UnicodeError:
        if found != "utf-8" or encoding:
            raise UnusableMedia(f"The file is not valid {found}. Save it as UTF-8.") from None
    return _in_code_page(data, Language.get(language))


def composed(text: str) -> str:
    """NFC, a few words at a time, since its time grows with the square of a run of accents."""
    return re.sub(r"(?s).{0,199}\s|.{1,200}", lambda words: unicodedata.normalize("NFC", words[0]), text)


def _in_code_page(data: bytes, language: Language) -> tuple[str, str]:
    if not language.language:
        raise UnusableMedia(
            "The file is not UTF-8, so its language must be named. Do that, or save it as UTF-8."
        )
    script = language.maximize().script
    writing = {key: value for keys, value in WRITING.items() for key in keys.split()}
    for key in (f"{language.language}-{script}", language.language, script):
        if key in writing:
            pages, letters = writing[key]
            if readings := sorted(_readings(data, pages, letters), key=itemgetter(0)):
                return readings[0][1:]
            break
    raise UnusableMedia(
        f"The file is not UTF-8, and does not read as {language.language_name()} in a usual code page. "
        "Check the language, or save the file as UTF-8."
    )


def _readings(data: bytes, pages: str, letters: str) -> Iterator[tuple[tuple[float, ...], str, str]]:
    """Each that could be the language, as its rank, text and code page. The lowest rank is the best.

    Two code pages may differ in a few letters only, so a reading that passes need not be the right one.
    """
    own = re.compile(f"[{letters}]", re.IGNORECASE)
    stranger = re.compile(f"[^\0-\x7f{PUNCTUATION}{letters}]", re.IGNORECASE)
    for page in pages.split():
        # The library's own threshold refuses sound text that is rich in accents.
        if reading := from_bytes(data, threshold=math.inf, cp_isolation=[page]).best():
            text = composed(str(reading))
            faults = len(stranger.findall(text)) + len(MISSPELT.findall(text))
            if faults <= STRANGERS_ALLOWED * (len(text) - len(text.encode("ascii", "ignore"))):
                yield (faults, -own.subn("", text)[1], -reading.coherence), text, page
