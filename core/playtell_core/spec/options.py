"""Checks each decision's options, action and choice against one another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from playtell_core.errors import Invalid
from playtell_core.kernels import Array, kernel
from playtell_core.spec import limits
from playtell_core.spec.columns import Columns
from playtell_core.spec.findings import Findings, quoted
from playtell_core.spec.game import OTHER_ID, Game
from playtell_core.spec.parts import did_you_mean

_EMPTY = 0  # the word ""
_FINE, _OPTION_WITHOUT_ACTION, _REPEATED_ID, _NO_ACTION, _NOT_OFFERED, _NO_SUCH_CHOICE, _OTHER_ACTIONS_CHOICE = range(7)
_NONE = np.empty(0, np.int32)
_FEW = 64
_MOST_UNKNOWN_ACTIONS = 16  # noticed by name in one batch


class Options(NamedTuple):
    words: list[str]  # every action's name, by id from 1, and then the batch's own texts
    starts: Array
    ids: Array  # each option's id, as a word
    labels: Array  # each option's action as the game called it, as a word
    option_actions: Array
    listed: Array
    actions: Array
    choices: Array


class OptionEncoder:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._words = ["", *game.actions.by_id]
        self._codes = {"": _EMPTY} | {game.actions.by_id[id_]: id_ + 1 for id_ in game.actions.live}
        self._word_actions = np.arange(-1, len(game.actions), dtype=np.int32)
        self._unlisted: dict[int, Options] = {}  # by the number of queries

    def encode(self, columns: Columns, rows: int, findings: Findings, *, observed: bool) -> Options:
        """Queries that list no options are all alike, so a few of them share their arrays."""
        if observed or rows > _FEW or columns.option_counts or columns.option_actions or columns.option_ids:
            return self._encode(columns, rows, findings, observed)
        if rows not in self._unlisted:
            self._unlisted[rows] = self._encode(columns, rows, findings, observed)
        return self._unlisted[rows]

    def _encode(self, columns: Columns, rows: int, findings: Findings, observed: bool) -> Options:
        counts = np.array(columns.option_counts[:], np.int64)
        if len(counts) and counts.max() > limits.OPTIONS:
            place = f"{'observations' if observed else 'queries'}[{counts.argmax()}].options"
            raise Invalid(f"{place}: {counts.max()} options, over the limit of {limits.OPTIONS}")
        total = int(counts.sum()) if len(counts) else 0
        if len(counts) not in (0, rows) or len(columns.option_actions) != total:
            raise Invalid("columns.option_counts: expected one for each row, adding up to the option_actions")

        words, codes = self._words.copy(), self._codes.copy()
        labels = _coded("option_actions", columns.option_actions, total, words, codes)
        actions = _coded("actions", columns.actions, rows, words, codes) if observed else _NONE
        named_actions = len(words)
        ids = _coded("option_ids", columns.option_ids, total, words, codes)
        choices = _coded("choices", columns.choices, rows, words, codes) if observed else _NONE
        word_actions = self._word_actions
        if new_words := words[len(word_actions) :]:
            renamed = [self._game.actions.ids.get(word, OTHER_ID) for word in new_words]
            word_actions = np.concatenate([word_actions, renamed], dtype=np.int32)

        *arrays, faults, found = _resolve(
            rows, counts, labels, ids, actions, choices, observed, word_actions, self._game.default_options
        )
        options = Options(words, *arrays)
        if found:
            for row in np.flatnonzero(faults).tolist():
                findings.reject(row, *_explained(faults[row], row, columns, options))
        self._note_unknown_actions(range(len(self._words), named_actions), actions, options, findings)
        return options

    def _note_unknown_actions(self, new: range, taken: Array, options: Options, findings: Findings) -> None:
        unknown = [word for word in new if options.words[word] not in self._game.actions.ids]
        for word in unknown[:_MOST_UNKNOWN_ACTIONS]:
            name, rows, field = options.words[word], np.flatnonzero(taken == word), "action"
            if not len(rows):
                offers = np.flatnonzero(options.labels == word)
                rows, field = np.searchsorted(options.starts, offers, "right") - 1, "options"
            hint = did_you_mean(name, self._game.actions.ids)
            message = f'{quoted(name)} is not among the actions, and counts as "other"{hint}'
            findings.note("unknown_action", name, len(rows), rows[0], field, message)


def _coded(field: str, texts: Sequence[str], count: int, words: list[str], codes: dict[str, int]) -> Array:
    """Each text's index in `words`, which grows as needed."""
    if not texts:
        return _NONE
    if len(texts) != count:
        raise Invalid(f"columns.{field}: expected {count} entries or none, got {len(texts)}")
    texts = texts[:]
    for text in dict.fromkeys(texts):
        if text not in codes:
            limits.check_id(f"{field} {quoted(text)}", text)
            codes[text] = len(words)
            words.append(text)
    return np.fromiter(map(codes.__getitem__, texts), np.int32, count)


def _explained(fault: int, row: int, columns: Columns, options: Options) -> tuple[str, str]:
    offered = slice(options.starts[row], options.starts[row + 1])
    ids = [options.words[word] for word in options.ids[offered]]
    labels = [options.words[word] for word in options.labels[offered]]
    if fault == _OPTION_WITHOUT_ACTION:
        return f"options[{labels.index('')}].action", "expected an action, got an empty one"
    if fault == _REPEATED_ID:
        again = next(index for index, id_ in enumerate(ids) if id_ in ids[:index])
        return f"options[{again}].id", f"expected distinct ids, got {quoted(ids[again])} twice"
    if fault == _NO_ACTION:
        return "action", "expected the action taken, got none"
    if fault == _NOT_OFFERED:
        return "action", f"expected one of the options ({_listed(labels)}), got {quoted(columns.actions[row])}"
    if fault == _NO_SUCH_CHOICE:
        return "choice", f"expected an option's id ({_listed(ids)}), got {quoted(columns.choices[row])}"
    return "choice", f"expected an option of {quoted(columns.actions[row])}, got {quoted(columns.choices[row])}"


def _listed(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    return ", ".join(map(quoted, names[:8])) + (", …" if len(names) > 8 else "")


@kernel
def _resolve(
    rows: int,
    counts: Array,
    sent_labels: Array,
    sent_ids: Array,
    sent_actions: Array,
    sent_choices: Array,
    observed: bool,
    word_actions: Array,
    defaults: Array,
) -> tuple[Array, Array, Array, Array, Array, Array, Array, Array, bool]:
    starts, listed = np.empty(rows + 1, np.int32), np.empty(rows, np.bool_)
    starts[0] = 0
    for row in range(rows):
        listed[row] = len(counts) > 0 and counts[row] > 0
        starts[row + 1] = starts[row] + (counts[row] if listed[row] else len(defaults))
    ids, labels = np.empty(starts[rows], np.int32), np.empty(starts[rows], np.int32)
    option_actions, last_row_with_id = np.empty(starts[rows], np.int32), np.empty(len(word_actions), np.int32)
    actions, choices, faults = np.empty(rows, np.int32), np.empty(rows, np.int32), np.empty(rows, np.int32)
    last_row_with_id[:] = -1
    sent, found = 0, False
    for row in range(rows):
        action = sent_actions[row] if len(sent_actions) else _EMPTY
        choice = sent_choices[row] if len(sent_choices) else _EMPTY
        fault, matches, matched, chosen = _FINE, 0, -1, -1
        for option in range(starts[row], starts[row + 1]):
            if listed[row]:
                label = sent_labels[sent]
                id_ = sent_ids[sent] if len(sent_ids) and sent_ids[sent] != _EMPTY else label
                sent += 1
            else:
                label = id_ = defaults[option - starts[row]] + 1
            ids[option], labels[option], option_actions[option] = id_, label, word_actions[label]
            if fault == _FINE and (label == _EMPTY or last_row_with_id[id_] == row):
                fault = _OPTION_WITHOUT_ACTION if label == _EMPTY else _REPEATED_ID
            last_row_with_id[id_] = row
            fits = label == action if listed[row] else word_actions[label] == word_actions[action]
            if fits:
                matches, matched = matches + 1, option
            if id_ == choice or (fits and not listed[row] and choice == action):
                chosen = option
                if action != _EMPTY and not fits and fault == _FINE:
                    fault = _OTHER_ACTIONS_CHOICE
        if observed and fault == _FINE and chosen < 0:
            if choice != _EMPTY:
                fault = _NO_SUCH_CHOICE
            elif matches == 0:
                fault = _NO_ACTION if action == _EMPTY else _NOT_OFFERED
            elif matches == 1:
                chosen = matched
        actions[row] = option_actions[chosen] if chosen >= 0 else word_actions[action]
        choices[row] = chosen - starts[row] if chosen >= 0 else -1
        faults[row] = fault
        found |= fault != _FINE
    return starts, ids, labels, option_actions, listed, actions, choices, faults, found
