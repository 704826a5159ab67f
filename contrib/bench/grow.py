"""Makes a large trace from a small real one, in the producer's own formatting."""

import re
from pathlib import Path

VARYING = re.compile(rb'("ts" ?: ?"?|"(?:correlation|[Ee]xternal id|id)": ?|"ProfilerStep#)(\d+)')


def split_events(text: bytes) -> tuple[bytes, bytes, bytes]:
    """What precedes the events, the events, and what follows them."""
    start = text.index(b"[", max(text.find(b'"traceEvents"'), 0)) + 1
    depth, end = 0, start
    for token in re.compile(rb'"(?:[^"\\]|\\.)*"|[{}\]]').finditer(text, start):
        mark = token.group()
        if mark == b"]" and depth == 0:
            break
        depth += (mark == b"{") - (mark == b"}")
        if mark == b"}" and depth == 0:
            end = token.end()
    return text[:start], text[start:end], text[end:]


def grow(text: bytes, megabytes: float, target: Path) -> None:
    """Repeats the events one after another in time, with fresh step numbers and ids."""
    head, events, tail = split_events(text)
    parts = VARYING.split(events)
    sorts = ["time" if b'"ts"' in key else "step" if b"Step" in key else "id" for key in parts[1::3]]
    numbered = list(zip(sorts, map(int, parts[2::3]), strict=True))
    strides = {sort: 1 + max(n for other, n in numbered if other == sort) for sort in set(sorts)}
    longest = max(map(int, re.findall(rb'"dur" ?: ?"?(\d+)', events)), default=0)
    strides["time"] += longest + 10 - min(n for sort, n in numbered if sort == "time" and n)
    with target.open("wb") as out:
        out.write(head)
        for copy in range(max(1, round(megabytes * 1e6 / len(events)))):
            parts[2::3] = [b"%d" % (n + copy * strides[sort]) for sort, n in numbered]
            out.write((b"," if copy else b"") + b"".join(parts))
        out.write(tail)
