"""The explorer's actions, each from its key to its finished frame."""

import time
from dataclasses import dataclass
from pathlib import Path

from figures import show, show_times
from terminal import Answer, Explorer

AT_ONCE, FROM_WORKER, PERCENTILES = 16, 100, 250  # the targets, in ms
ZOOM_AND_PAN = ("w" * 20 + "adad" + "s" * 20) * 3
RULE_SETS = "\t" * 6


@dataclass
class View:
    name: str
    regroup: str = ""
    opens_details: bool = False
    at_once: str = ""  # its other keys


VIEWS = {
    "3": View("memory", at_once="f..," + ZOOM_AND_PAN),
    "4": View("tree", regroup="ii", at_once="\r\rlh**"),
    "5": View("steps"),
    "6": View("ranks"),
    "7": View("compare", regroup="bbbbbbb", opens_details=True, at_once="=="),
    "8": View("columns", opens_details=True),
    "9": View("allocations", regroup="bbbb"),
    "D": View("devices"),
    "L": View("calls", opens_details=True),
}


def press_all(explorer: Explorer, keys: str, before: str = "", after: str = "") -> list[Answer]:
    return [explorer.press(key) for key in before + keys + after][len(before) :][: len(keys)]


def time_keys(
    explorer: Explorer, what: str, keys: str, limit_ms: int, before: str = "", after: str = ""
) -> list[Answer]:
    answers = press_all(explorer, keys, before, after)
    show_times(what, [answer.seconds for answer in answers], limit_ms)
    return answers


def time_hasty_keys(explorer: Explorer, what: str, keys: str, limit_ms: int, before: str = "", after: str = "") -> None:
    """Every second key comes while the work that follows the one before it is still going on."""
    press_all(explorer, before)
    seconds = []
    for place in range(0, len(keys) - 1, 2):
        explorer.press_and_leave(keys[place], 0.11 + place * 0.013 % 0.1)
        seconds.append(explorer.press(keys[place + 1]).seconds)
    show_times(what, seconds, limit_ms)
    press_all(explorer, after)


def time_new_table(explorer: Explorer, what: str, keys: str, before: str = "", after: str = "") -> None:
    answers = time_keys(explorer, f"{what}, with percentiles", keys, FROM_WORKER + PERCENTILES, before, after)
    show_times("  the table alone", [answer.table_seconds for answer in answers], FROM_WORKER)
    show_times("  the percentiles alone", [answer.seconds - answer.table_seconds for answer in answers], PERCENTILES)


def typed_and_erased(word: str, times: int) -> str:
    return (word + "\x7f" * len(word)) * times


def time_export(explorer: Explorer, path: Path) -> None:
    path.unlink(missing_ok=True)
    explorer.press(f"e\x15{path}")
    seconds = explorer.press("\r").seconds
    show("export the table", f"{seconds * 1000:.1f} ms", f"{path.stat().st_size:,} bytes")
    path.unlink()


def time_overview_and_timeline(explorer: Explorer, word: str, scratch: Path) -> None:
    """WORD is a part of some names. The scope is left narrowed."""
    time_keys(explorer, "move, and light up the row", "j" * 20 + "k" * 20, FROM_WORKER)
    sent = max(answer.size for answer in time_keys(explorer, "move", "j" * 60 + "k" * 60, AT_ONCE, before="z"))
    show("most bytes for one move", sent, "target 1024", sent <= 1024)
    time_keys(explorer, "sort", "NCTMXS" * 17, AT_ONCE)
    time_keys(explorer, "sort by a percentile", "<", PERCENTILES, before="X", after="S")
    time_keys(explorer, "filter", typed_and_erased(word, 13), AT_ONCE, before="/", after="\r")
    time_keys(explorer, "open details, help and notices", "\rq" * 5 + "?q!q", FROM_WORKER)
    time_export(explorer, scratch / "exported.csv")
    time_new_table(explorer, "change rules", "abcdefgh", before="r^=>", after="\x15\r")
    time_new_table(explorer, "next rule set", RULE_SETS, before="r", after="\x15\r")
    time_new_table(explorer, "switch sides, hide waits", "vvWW")
    time_new_table(explorer, "regroup", "b" * 16, after="z")
    time_keys(explorer, "filter, and dim the timeline", typed_and_erased(word, 1), FROM_WORKER, before="/", after="\r")
    time_new_table(explorer, "regroup, beside the timeline", "b" * 8)
    time_new_table(explorer, "the same for sides and waits", "vvWW")
    time_keys(explorer, "zoom and pan", ZOOM_AND_PAN, AT_ONCE, before="2")
    time_keys(explorer, "next span and match", "..,npn" * 17, AT_ONCE)
    time_keys(explorer, "next idle gap", "iii", FROM_WORKER, after="0")
    time_new_table(explorer, "mark a range", "m", before="1\tm" + "l" * 30)
    ticks, idle = explorer.cpu_ticks(), explorer.settle(time.perf_counter(), quiet=1).size
    show("idle: bytes, CPU ticks", (idle, explorer.cpu_ticks() - ticks), "target 0", idle == 0)


def time_splitting_filter(explorer: Explorer, word: str) -> None:
    """Where a row holds names that are kept and names that are not, a filter is a regrouping."""
    time_new_table(explorer, "filter", typed_and_erased(word, 2), before="z/", after="\rz")
    time_new_table(explorer, "the same beside the timeline", typed_and_erased(word, 2), before="/", after="\r")


def first_rows(view: View, answers: list[Answer]) -> list[float]:
    """A tree's count of its rows may follow them."""
    return [answer.table_seconds if view.name == "tree" else answer.seconds for answer in answers]


def time_other_views(explorer: Explorer, keys: str, word: str) -> None:
    for key in keys:
        view = VIEWS[key]
        show(f"{view.name}: first use", f"{explorer.press(key).table_seconds * 1000:.1f} ms")
        time_keys(explorer, "  move", "jjkGg" * 4 + view.at_once, AT_ONCE)
        if view.name != "memory":
            time_keys(explorer, "  sort by each column", ">I" * 12, AT_ONCE)
            time_hasty_keys(explorer, "  sort, in haste", ">" * 12, AT_ONCE)
        time_keys(explorer, "  filter", typed_and_erased(word, 13), AT_ONCE, before="T/", after="\r")
        time_hasty_keys(explorer, "  filter, in haste", typed_and_erased(word, 1), AT_ONCE, before="/", after="\r")
        if view.opens_details:
            time_keys(explorer, "  open details", "\rq", FROM_WORKER)
        answers = press_all(explorer, RULE_SETS, before="r", after="\x15\r")
        show_times("  next rule set", first_rows(view, answers), FROM_WORKER)
        time_keys(explorer, "  hide waits", "WW", FROM_WORKER)
        if view.regroup:
            show_times("  regroup", first_rows(view, press_all(explorer, view.regroup)), FROM_WORKER)


def time_long_tree(explorer: Explorer, word: str) -> None:
    """A tree of a million rows, whose filter has the target of a million names."""
    typed = typed_and_erased(word, 2)
    for what, keys, limit_ms, before, after in (
        ("sort", ">I" * 6, AT_ONCE, "4", "T"),
        ("filter", typed, FROM_WORKER, "/", "\r"),
        ("invert", "iiiii", FROM_WORKER, "", ""),
        ("filter, inverted", typed, FROM_WORKER, "/", "\r"),
    ):
        show_times(what, first_rows(VIEWS["4"], press_all(explorer, keys, before, after)), limit_ms)


def time_long_table(explorer: Explorer, word: str) -> None:
    """An op table with a row for each of a million names."""
    time_keys(explorer, "move", "jjkGg" * 20, AT_ONCE, before="z")
    time_keys(explorer, "filter", typed_and_erased(word, 1), FROM_WORKER, before="/", after="\r")
    time_keys(explorer, "sort", "NNCTMXS" * 15, AT_ONCE)
    time_hasty_keys(explorer, "sort, in haste", "NNCTMXS" * 2, AT_ONCE)
    time_keys(explorer, "open details", "\rq", FROM_WORKER)
    time_new_table(explorer, "regroup", "bbbb")
