"""Decides from a column's tally what a drafted spec says of it."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from playtell_cli.logs.forms.notation import MISSING, TRUTHS
from playtell_cli.logs.source import key
from playtell_cli.logs.survey import Tally
from playtell_cli.terminal import plain
from playtell_core.spec import limits
from playtell_core.spec.fields import LARGEST

_MOST_VALUES = 256
_FEW = 32  # with fewer values than this, a column is no id
_LONG_TAIL = 20  # the largest number over the median one
_ID_NAME = re.compile(r"(^|[\W_])(?i:id|uuid|guid)$|[a-z](Id|ID)$")
_NUMERAL = re.compile(r"-?\d+(\.\d+)?")
_BARE = re.compile(r"(?!(?i:true|false|null|yes|no|on|off|y|n)$)[^\W\d][\w.-]*")


class Entry(NamedTuple):
    """A feature or factor. It is left out if it has no settings."""

    settings: Mapping[str, str]
    remark: str = ""


def entry_for(tally: Tally, name: str, *, is_feature: bool) -> Entry:
    if not tally.numbers and not tally.values:
        return Entry({}, "it is always empty")
    if "none" in tally.values and len(tally.values) <= _FEW:
        return _category(tally)
    spellings = {text.casefold() for text in tally.values} - MISSING
    truths = {TRUTHS.get(text, {"0": 0.0, "1": 1.0}.get(text)) for text in spellings}
    two_valued = truths == {0, 1} or (len(spellings) == 1 and spellings <= {"true", "false", "yes", "no"})
    if two_valued and tally.words and not tally.typed:
        return Entry({"type": "bool"})
    numeric = tally.numbers > 19 * tally.words or (4 * tally.numbers > tally.words and len(tally.values) > _FEW)
    if numeric and not (tally.whole and _ID_NAME.search(name)):
        return _number(tally, is_feature)
    entry = _category(tally)
    if tally.typed and not tally.numbers and all(map(_NUMERAL.fullmatch, tally.values)) and not _ID_NAME.search(name):
        return entry._replace(remark="its numbers are written as text; take off their quotes to learn them as numbers")
    return entry


def _number(tally: Tally, is_feature: bool) -> Entry:
    remark = ""
    if tally.first_word:
        remark = f"row {tally.first_word[0]} holds {as_name(tally.first_word[1][:64])}, which is no number: correct it"
    size = max(-tally.low, tally.high)
    long_tail = size > _LONG_TAIL and size > _LONG_TAIL * tally.median_size() and not tally.only_bits
    if not is_feature:
        return Entry({"scale": "log" if long_tail else "linear"}, remark)
    if tally.only_bits:
        return Entry({"type": "bool"}, remark or (f"always {tally.low:g} here" if tally.low == tally.high else ""))
    if tally.rising and tally.numbers > 4 * _FEW:
        return Entry({}, "it rises with every row, like a row number or a clock")
    if tally.whole and tally.low > 1e9:
        return Entry({}, "its numbers look like ids or times")
    low, high = _range(tally.low, tally.high)
    if tally.low == tally.high:
        low, high = _range(min(0, 2 * tally.low), max(0, 2 * tally.high))
        remark = remark or f"always {tally.low:g} here, so this range is a guess"
    if np.float32(low) >= np.float32(high):
        return Entry({}, "its numbers are too close together for their size; rescale them")
    settings = {"min": f"{low:.12g}", "max": f"{high:.12g}"}
    return Entry(settings | ({"scale": "log"} if long_tail and low >= 0 else {}), remark)


def _category(tally: Tally) -> Entry:
    values, cells = [text for text, _ in tally.values.most_common() if fits(text)], tally.values.total()
    if len(values) > _FEW and len(values) > cells / 2:
        return Entry({}, "most rows have a value of their own, like an id or free text")
    kept = values[:_MOST_VALUES]
    if sum(tally.values[text] for text in kept) < 0.8 * cells:
        count = f"over {limits.VALUES:,}" if tally.overflowed else len(tally.values)
        return Entry({}, f"it has {count} values, too many to learn from; group them")
    if len(tally.values) > len(kept):
        return Entry({"values": as_list(kept)}, "these are the commonest values; the rest count as unknown")
    return Entry(
        {"values": as_list(kept)}, "always the same here; add its other values" if len(kept) == 1 else twins(kept)
    )


def twins(names: Iterable[str]) -> str:
    """A remark on names that may be one name, typed in two ways."""
    first: dict[str, str] = {}
    for name in names:
        if (twin := first.setdefault(key(name).rstrip("."), name)) != name:
            return f"{as_name(twin)} and {as_name(name)} count as different; if they are not, correct the log"
    return ""


def _range(low: float, high: float) -> tuple[float, float]:
    """Rounded outwards, and down to 0 if that is near."""
    low, high = np.clip([0 if 0 < low < high / 20 else low, high], -LARGEST, LARGEST).tolist()
    step = 10.0 ** (math.floor(math.log10(max(high - low, 1e-30))) - 2)
    return math.floor(round(low / step, 6)) * step, math.ceil(round(high / step, 6)) * step


def fits(name: str) -> bool:
    return 0 < len(name.encode()) <= limits.ID_BYTES


def as_name(text: str) -> str:
    if _BARE.fullmatch(text):
        return text
    return plain(json.dumps(text, ensure_ascii=False))


def as_list(names: Iterable[str]) -> str:
    return f"[{', '.join(map(as_name, sorted(names)))}]"
