"""The explorer's actions, each from its key to its finished frame."""

import time

from figures import show, show_times
from terminal import Answer, Explorer

AT_ONCE, FROM_WORKER, PERCENTILES = 16, 100, 250  # the targets, in ms
OTHER_VIEWS = {"3": "memory", "4": "tree", "5": "steps", "9": "allocations", "D": "devices", "L": "calls"}
ZOOM_AND_PAN = ("w" * 20 + "adad" + "s" * 20) * 3


def time_keys(
    explorer: Explorer, what: str, keys: str, limit_ms: int, before: str = "", after: str = ""
) -> list[Answer]:
    answers = [explorer.press(key) for key in before + keys + after][len(before) :][: len(keys)]
    show_times(what, [answer.seconds for answer in answers], limit_ms)
    return answers


def time_new_table(explorer: Explorer, what: str, keys: str, before: str = "", after: str = "") -> None:
    answers = time_keys(explorer, f"{what}, with percentiles", keys, FROM_WORKER + PERCENTILES, before, after)
    show_times("  the table alone", [answer.table_seconds for answer in answers], FROM_WORKER)
    show_times("  the percentiles alone", [answer.seconds - answer.table_seconds for answer in answers], PERCENTILES)


def typed_and_erased(word: str, times: int) -> str:
    return (word + "\x7f" * len(word)) * times


def time_overview_and_timeline(explorer: Explorer, word: str) -> None:
    """WORD is a part of some names. The scope is left narrowed."""
    time_keys(explorer, "move, and light up the row", "j" * 20 + "k" * 20, FROM_WORKER)
    sent = max(answer.size for answer in time_keys(explorer, "move", "j" * 60 + "k" * 60, AT_ONCE, before="z"))
    show("most bytes for one move", sent, "target 1024", sent <= 1024)
    time_keys(explorer, "sort", "NCTMXS" * 17, AT_ONCE)
    time_keys(explorer, "sort by a percentile", "<", PERCENTILES, before="X", after="S")
    time_keys(explorer, "filter", typed_and_erased(word, 13), AT_ONCE, before="/", after="\r")
    time_keys(explorer, "open details", "\rq" * 5, FROM_WORKER)
    time_new_table(explorer, "change rules", "abcdefgh", before="r^=>", after="\x15\r")
    time_keys(
        explorer, "next rule set, with percentiles", "\t" * 6, FROM_WORKER + PERCENTILES, before="r", after="\x15\r"
    )
    time_new_table(explorer, "regroup", "b" * 16, after="z")
    time_keys(explorer, "zoom and pan", ZOOM_AND_PAN, AT_ONCE, before="2")
    time_keys(explorer, "next span and match", "..,npn" * 17, AT_ONCE)
    time_keys(explorer, "next idle gap", "iii", FROM_WORKER, after="0")
    time_new_table(explorer, "mark a range", "m", before="1\tm" + "l" * 30)
    ticks, idle = explorer.cpu_ticks(), explorer.settle(time.perf_counter(), quiet=1).size
    show("idle: bytes, CPU ticks", (idle, explorer.cpu_ticks() - ticks), "target 0", idle == 0)


def time_other_views(explorer: Explorer, keys: str, word: str) -> None:
    """The list of calls has a row for each span, so its sort and filter are held to the target of a regroup."""
    for key in keys:
        view = OTHER_VIEWS[key]
        limit_ms = FROM_WORKER if view == "calls" else AT_ONCE
        show(f"{view}: first use", f"{explorer.press(key).seconds * 1000:.1f} ms")
        time_keys(explorer, "  move", "jjkGg" * 4, AT_ONCE)
        if view != "memory":
            time_keys(explorer, "  sort", ">><<", limit_ms)
        time_keys(explorer, "  filter", word, limit_ms, before="/", after="\x15\r")
        if view in ("tree", "allocations"):
            time_keys(explorer, "  regroup", "ii" if view == "tree" else "bbbb", FROM_WORKER)


def time_long_table(explorer: Explorer, word: str) -> None:
    """An op table with a row for each of a million names."""
    time_keys(explorer, "move", "jjkGg" * 20, AT_ONCE, before="z")
    time_keys(explorer, "filter", typed_and_erased(word, 1), FROM_WORKER, before="/", after="\r")
    time_keys(explorer, "sort", "NNCTMXS" * 2, FROM_WORKER)
    time_keys(explorer, "open details", "\rq", FROM_WORKER)
    time_new_table(explorer, "regroup", "bbbb")
