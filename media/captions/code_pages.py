"""A caption file's bytes as text."""

import chardet

from media.errors import UnusableMedia

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# Those that captions are saved in. Given all, chardet takes Windows-1252 for a rare look-alike.
CODE_PAGES = {
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp1250": "Central European (Windows-1250)",
    "gb18030": "Chinese, simplified (GB 18030)",
    "big5hkscs": "Chinese, traditional (Big5)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1251": "Cyrillic (Windows-1251)",
    "iso8859-7": "Greek (ISO 8859-7)",
    "cp1253": "Greek (Windows-1253)",
    "cp1255": "Hebrew (Windows-1255)",
    "euc_jis_2004": "Japanese (EUC-JP)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
    "cp874": "Thai (Windows-874)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp850": "Western (DOS 850)",
    "mac-roman": "Western (Mac Roman)",
    "cp1252": "Western (Windows-1252)",
}
# DOS 850 has to be named: chardet takes English in Windows-1252 for it, and makes “café” into “cafÚ”.
GUESSED = ["ascii", *UNICODE, *(name for name in CODE_PAGES if name != "cp850")]


def decode(data: bytes, encoding: str = "") -> tuple[str, str]:
    """The text, and the name of its encoding."""
    found = encoding or _detect(data)
    if not found or b"\0" * 8 in data.rstrip(b"\0") or data.startswith((b"PK\3\4", b"{\\rtf", b"%PDF")):
        raise UnusableMedia("The file is not plain text. Captions must be SRT, WebVTT or ASS.")
    try:
        text = data.decode(found)
        text.encode()  # Some codecs let lone surrogates through.
    except LookupError:
        raise UnusableMedia(f"There is no text encoding called “{found}”.") from None
    except UnicodeError:
        raise UnusableMedia(f"The file is not valid {found}. Save it as UTF-8.") from None
    return text, found


def _detect(data: bytes) -> str | None:
    return chardet.detect(
        data,
        max_bytes=len(data),  # The first accent may come late.
        include_encodings=GUESSED,
        prefer_superset=False,
        compat_names=False,
    )["encoding"]
