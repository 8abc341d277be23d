"""A caption file's bytes as text. Any code page decodes to something, so the language is the judge."""

import json
import re
import unicodedata

from charset_normalizer import from_bytes
from langcodes import Language

from media.errors import Refused

PUNCTUATION = "\xa0\xad‘’‚“”„«»–—…•·°€£№™½¿¡ºª´\u200e\u200f"  # noqa: RUF001
WESTERN, CENTRAL, BALTIC = "cp1252", "cp1250 iso8859_2", "cp1257"
HAN = "\u3000-\u303f\u4e00-\u9fff\uff01-\uff5e♪"

# By language, or else by script: its usual code pages, and its letters beyond ASCII.
WRITING = {
    "ca": (WESTERN, "àçèéíïòóúü"),
    "cs": (CENTRAL, "áčďéěíňóřšťúůýž"),
    "da nb nn no": (WESTERN, "æøåé"),
    "de": (WESTERN, "äöüßé"),
    "en af eu ga id ms nl sw fil": (WESTERN, "àáâãäçèéêëíîïñóôöúûü"),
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
    "Hans Hant": ("gb18030 cp950", HAN),
    "Hebr": ("cp1255", "\u05b0-\u05f4"),
    "Jpan": ("cp932 euc_jp", HAN + "\u3040-\u30ff"),
    "Kore": ("cp949", "\uac00-\ud7a3\u3131-\u3163♪"),
    "Thai": ("cp874", "\u0e01-\u0e5b"),
}
STRANGERS_ALLOWED = 0.05  # Of the characters beyond ASCII: a foreign name now and then.


def decode(data: bytes, language: str, encoding: str = "") -> tuple[str, str]:
    """The text, and the name of its encoding."""
    try:
        # Captions start in ASCII as JSON does, so the same rule tells UTF-8, -16 and -32, marked or not.
        found = encoding or json.detect_encoding(data)
        text = data.decode(found)
        text.encode()  # Some codecs let lone surrogates through.
        return text, found
    except LookupError:
        raise Refused(f"There is no text encoding called “{encoding}”.") from None
    except UnicodeError:
        if found != "utf-8" or encoding:
            raise Refused(f"The file is not valid {found}. Save it as UTF-8.") from None
    return _in_code_page(data, Language.get(language))


def _in_code_page(data: bytes, language: Language) -> tuple[str, str]:
    script = language.maximize().script
    writing = {key: value for keys, value in WRITING.items() for key in keys.split()}
    for key in (f"{language.language}-{script}", language.language, script):
        if key in writing:
            pages, letters = writing[key]
            stranger = re.compile(f"[^\0-\x7f{PUNCTUATION}{letters}]", re.IGNORECASE)
            for reading in from_bytes(data, cp_isolation=pages.split(), preemptive_behaviour=False):
                text = unicodedata.normalize("NFC", str(reading))
                beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
                if len(stranger.findall(text)) <= STRANGERS_ALLOWED * beyond_ascii:
                    return text, reading.encoding
            break
    raise Refused(
        f"The file is not UTF-8, and does not read as {language.language_name()} in a usual code page. "
        "Check the language, or save the file as UTF-8."
    )
