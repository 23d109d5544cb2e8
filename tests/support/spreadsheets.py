"""A CSV of ours, as it comes back from a spreadsheet, pandas or an editor."""

import re


def _each_line(text, change):
    return "".join(change(number, line) + "\n" for number, line in enumerate(text.splitlines()))


def _european(text):
    return re.sub(r"\.0\b", "", text).replace(",", ";").replace(".", ",").replace("\n", "\r\n")


def _sorted_backwards(text):
    header, *rows = text.splitlines(keepends=True)
    return header + "".join(reversed(rows))


def _respelt(text):
    header, _, rows = text.partition("\n")
    return f"{header.replace('_', ' ').title().replace(',', ' , ')}\n{rows}"


def _with_notes(text):
    return _each_line(text, lambda n, line: line + (',"très, ""bien""\nvu"' if n else ",notes"))


SAVED = {
    "no final newline": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: f"\n{text},,,\n".replace("\n", "\n\n").encode(),
    "semicolons and decimal commas": lambda text: _european(text).encode("utf-8-sig"),
    "sep line": lambda text: f"sep=;\n{text.replace(',', ';')}".encode(),
    "tabs in UTF-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "index": lambda text: _each_line(text, lambda n, line: f"{n or ''},{line}").encode(),
    "notes": lambda text: _with_notes(text).encode(),
    "title": lambda text: f"My runs; May, 2026\n\n{text}".encode(),
    "respelt": lambda text: _respelt(text).encode(),
    "sorted": lambda text: _sorted_backwards(text).encode(),
    "exponents": lambda text: re.sub(r"(?<=,)(\d)(?=,)", r"\1.0E+00", text).encode(),
}
