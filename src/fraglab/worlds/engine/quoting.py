"""Users' text in the engine's commands.

The engine splits its command line at '+' and its commands at ';'. So it is given relative paths
and fixed words only, and all that a user wrote goes through `setting` or `check_map`.
"""

import re

LONGEST_VALUE = 200
UNSAFE = re.compile(r'[^ -~]|["\\;%]')


def setting(name: str, value: object) -> str:
    return f'set {name} "{check_text(str(value))}"'


def check_text(text: str) -> str:
    if found := UNSAFE.search(text):
        raise ValueError(f"the game cannot take the character {found[0]!r}.")
    if len(text) > LONGEST_VALUE:
        raise ValueError(f"the game takes at most {LONGEST_VALUE} characters.")
    return text
