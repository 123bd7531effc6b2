"""CELEX 2's lemma files. Their fields are backslash-separated, and start with a shared number."""

import re
from pathlib import Path

from ..._errors import InputError
from ...phonology import composed
from ...tables import Table, read_text

#: The field of the first DISC transcription in English, German and Dutch.
DISC_FIELD = {"e": 5, "g": 3, "d": 3}
CLASSES = dict(
    enumerate(["NOUN", "ADJ", "NUM", "VERB", "DET", "PRON", "ADV", "ADP", "CCONJ", "INTJ"], 1)
)
#: The orthography files write a diacritic before its letter.
DIACRITICS = {
    '"': "\u0308",
    "#": "\u0301",
    "`": "\u0300",
    "^": "\u0302",
    ",": "\u0327",
    "~": "\u0303",
    "@": "\u030a",
}


def find_phonology(path: Path) -> Path | None:
    """The phonology file, given any lemma file or one language's folder."""
    if path.is_dir():
        found = [file for language in DISC_FIELD if (file := _file(path, f"{language}pl"))]
        return found[0] if len(found) == 1 else None
    if not re.fullmatch(r"[egd][opms]l\.cd", path.name.lower()) or not path.exists():
        return None
    return _sibling(path, "p")


def read_celex(phonology: Path) -> Table:
    language = phonology.name[0].lower()
    heads, transcriptions = (_field(phonology, field) for field in (1, DISC_FIELD[language]))
    status, classes = (_field(_sibling(phonology, kind), 3) for kind in "ms")
    # Only these files have the accents, and German without umlauts would match few vectors.
    if language == "g" or _nearby(phonology, "o"):
        heads |= _field(_sibling(phonology, "o"), 1)
    columns = {
        "word": [_accented(heads[lemma]) for lemma in transcriptions],
        "disc": [re.sub("['\"-]", "", disc) for disc in transcriptions.values()],
        "pos": [
            CLASSES.get(int(code), "X") if code.isdecimal() else ""
            for code in (classes.get(lemma, "") for lemma in transcriptions)
        ],
        "monomorphemic": [str(int(status.get(lemma) == "M")) for lemma in transcriptions],
        "morph_status": [status.get(lemma, "") for lemma in transcriptions],
        "frequency": list(_field(phonology, 2).values()),
        "syllables": [str(disc.count("-") + 1) for disc in transcriptions.values()],
    }
    return Table(str(phonology), columns, range(1, len(transcriptions) + 1))


def _accented(word: str) -> str:
    moved = re.sub(r'(["#`^,~@])([A-Za-z])', lambda found: found[2] + DIACRITICS[found[1]], word)
    return composed(moved.replace("$", "ß"))


def _file(folder: Path, stem: str) -> Path | None:
    """Discs are copied in either letter case, with or without a folder for each file."""
    names = (f"{stem}.cd", f"{stem}/{stem}.cd")
    candidates = (folder / case(name) for name in names for case in (str.lower, str.upper))
    return next(filter(Path.is_file, candidates), None)


def _nearby(path: Path, kind: str) -> Path | None:
    stem = f"{path.name[0]}{kind}l"
    return _file(path.parent, stem) or _file(path.resolve().parent.parent, stem)


def _sibling(path: Path, kind: str) -> Path:
    if (found := _nearby(path, kind)) is None:
        raise InputError(
            f"CELEX's {path.name[0].lower()}{kind}l.cd is needed too. Put it beside {path}."
        )
    return found


def _field(path: Path, position: int) -> dict[str, str]:
    values = {}
    for number, line in enumerate(read_text(path, "latin-1")[0].split("\n"), 1):
        fields = line.strip("\x1a ").split("\\")
        if len(fields) > position:
            values[fields[0]] = fields[position]
        elif any(fields):
            raise InputError(f"{path}, line {number} has {len(fields)} fields, too few for CELEX.")
    return values
