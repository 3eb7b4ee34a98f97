"""Writes HPCToolkit databases of format 4: meta.db, profile.db, cct.db and trace.db."""
from __future__ import annotations

import struct
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

NESTED, CALLED, INLINED = range(3)
FUNCTION, LOOP, LINE, INSTRUCTION = range(4)
PARTIAL_UNWIND, PROGRAM_ROOT, THREAD_ROOT = range(3)
ID_NAMES = ("SUMMARY", "NODE", "RANK", "THREAD", "GPUSTREAM")
NODE, RANK, THREAD, GPUSTREAM = range(1, 5)
SCOPES = (("point", 1), ("function", 3), ("execution", 2))
POINT_SCOPE, FUNCTION_SCOPE, EXECUTION_SCOPE = range(3)

Values = dict[int, dict[int, float]]  # by the key of a run, then by the key within it


@dataclass(frozen=True)
class Summary:
    formula: str
    combine: int
    over: Callable[[list[float]], float]


SUM = Summary("$$", 0, sum)
STATISTICS = (Summary("$$", 1, min), Summary("$$", 2, max), Summary("1", 0, len),
              Summary("($$^2)", 0, lambda values: sum(value * value for value in values)))


@dataclass(frozen=True)
class Function:
    name: str | None
    module: str | None = None
    offset: int = 0
    file: str | None = None
    line: int = 0


@dataclass(eq=False)
class Context:
    """An entry point if it has no parent; `lexical` is then its type."""
    id: int
    parent: Context | None
    relation: int
    lexical: int
    function: Function | None = None
    place: tuple[str, int] | None = None
    point: tuple[str, int] | None = None
    listed: bool = True  # hpcprof leaves single instructions out of meta.db
    children: list[Context] = field(default_factory=list)


@dataclass
class Thread:
    ids: Sequence[tuple[int, int]]
    costs: Sequence[tuple[Context, int, float]]  # where, of which metric, how much
    is_summary: bool = False
    trace: bytes = b""


class Image:
    """A file that is being put together."""

    def __init__(self, tag: bytes, sections: int, padding: int) -> None:
        self.data = bytearray(b"HPCTOOLKIT" + tag + bytes([4, padding > 0]) + bytes(16 * sections))
        self.padding = padding

    def add(self, data: bytes) -> int:
        self.data += bytes(-len(self.data) % 8) + data
        return len(self.data) - len(data)

    def text(self, text: str | None) -> int:
        return 0 if text is None else self.add(text.encode() + b"\0")

    def stride(self, size: int) -> int:
        return size + self.padding

    def array(self, size: int, records: Iterable[bytes]) -> int:
        return self.add(b"".join(record.ljust(self.stride(size), b"\0") for record in records))

    def section(self, number: int, header: bytes) -> None:
        struct.pack_into("<QQ", self.data, 16 + 16 * number, len(header), self.add(header))

    def table(self, number: int, size: int, records: Sequence[bytes], count: str = "I") -> int:
        """A section that is one array."""
        start = self.array(size, records)
        self.section(number, struct.pack(f"<Q{count}H", start, len(records), self.stride(size)))
        return start

    def block(self, runs: Values, run_key: str, value_key: str) -> bytes:
        index, values, count = bytearray(), bytearray(), 0
        for key, run in sorted(runs.items()):
            index += struct.pack(f"<{run_key}Q", key, count)
            values += b"".join(struct.pack(f"<{value_key}d", *each) for each in sorted(run.items()))
            count += len(run)
        return struct.pack("<QQI4xQ", count, self.add(values), len(runs), self.add(index))


@dataclass
class Database:
    title: str
    metrics: Sequence[str]
    summaries: Sequence[Summary] = (SUM,)
    padding: int = 0  # bytes that a later minor version adds to each record
    threads: list[Thread] = field(default_factory=list)
    contexts: list[Context] = field(default_factory=list)

    def add(self, parent: Context | None, relation: int, lexical: int) -> Context:
        context = Context(2 * len(self.contexts) + 1, parent, relation, lexical)
        self.contexts.append(context)
        if parent:
            parent.children.append(context)
        return context

    def entry(self, kind: int) -> Context:
        return self.add(None, CALLED, kind)

    def call(self, parent: Context, function: Function | None, relation: int = CALLED) -> Context:
        context = self.add(parent, relation, FUNCTION)
        context.function = function
        return context

    def source(self, parent: Context, lexical: int, file: str, line: int) -> Context:
        context = self.add(parent, NESTED, lexical)
        context.place = (file, line)
        return context

    def instruction(self, parent: Context, relation: int, module: str, offset: int) -> Context:
        context = self.add(parent, relation, INSTRUCTION)
        context.point = (module, offset)
        return context

    def write(self, folder: Path, with_cct: bool = True) -> None:
        values = [thread_values(thread) for thread in self.threads]
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "meta.db").write_bytes(self.meta_db())
        (folder / "profile.db").write_bytes(self.profile_db(values))
        if with_cct:
            (folder / "cct.db").write_bytes(self.cct_db(values))
        if any(thread.trace for thread in self.threads):
            (folder / "trace.db").write_bytes(self.trace_db())

    def summary_key(self, key: int, summary: int) -> int:
        """Never the thread's key, so that a reader cannot mix them up unnoticed."""
        return 1 + key * len(self.summaries) + summary

    def write_metrics(self, image: Image) -> None:
        first = image.array(16, [struct.pack("<QB", image.text(name), kind)
                                 for name, kind in SCOPES])
        scopes = [first + number * image.stride(16) for number in range(len(SCOPES))]
        formulas = [image.text(summary.formula) for summary in self.summaries]
        records = []
        for metric, name in enumerate(self.metrics):
            instances = [(scope, thread_key(metric, number)) for number, scope in enumerate(scopes)]
            summaries = [struct.pack("<QQBxH", scope, formulas[number], summary.combine,
                                     self.summary_key(key, number))
                         for scope, key in instances
                         for number, summary in enumerate(self.summaries)]
            records.append(struct.pack(
                "<QQQHH", image.text(name),
                image.array(16, [struct.pack("<QH", *instance) for instance in instances]),
                image.array(24, summaries), len(instances), len(summaries)))
        image.section(2, struct.pack("<QIBBBxQHB", image.array(32, records), len(records),
                                     image.stride(32), image.stride(16), image.stride(24),
                                     first, len(scopes), image.stride(16)))

    def write_contexts(self, image: Image) -> None:
        functions = list(dict.fromkeys(each.function for each in self.contexts if each.function))
        modules = write_paths(image, 5, [each.module for each in functions]
                              + [each.point[0] for each in self.contexts if each.point])
        files = write_paths(image, 6, [each.file for each in functions]
                            + [each.place[0] for each in self.contexts if each.place])
        first = image.table(7, 40, [
            struct.pack("<QQQQI", image.text(each.name), modules[each.module], each.offset,
                        files[each.file], each.line) for each in functions])
        offsets = {each: first + at * image.stride(40) for at, each in enumerate(functions)}

        records: dict[Context, bytes] = {}
        for context in reversed(self.contexts):
            below = b"".join(records.pop(child) for child in context.children if child.listed)
            record = struct.pack("<QQI", len(below), image.add(below) if below else 0, context.id)
            if not context.parent:
                records[context] = record + struct.pack("<H2xQ", context.lexical,
                                                        image.text(f"entry {context.lexical}"))
                continue
            parts = ([offsets[context.function]] if context.function else [],
                     [files[context.place[0]], context.place[1]] if context.place else [],
                     [modules[context.point[0]], context.point[1]] if context.point else [])
            flags = sum(bool(part) << bit for bit, part in enumerate(parts))
            words = [word for part in parts for word in part] + [0] * (image.padding // 8)
            records[context] = record + struct.pack(f"<BBBB8x{len(words)}Q", flags,
                                                    context.relation, context.lexical, len(words),
                                                    *words)
        image.table(3, 32, [records[each] for each in self.contexts if not each.parent], count="H")

    def meta_db(self) -> bytearray:
        image = Image(b"meta", 8, self.padding)
        image.section(0, struct.pack("<QQ", image.text(self.title), image.text("constructed")))
        names = b"".join(struct.pack("<Q", image.text(name)) for name in ID_NAMES)
        image.section(1, struct.pack("<QB", image.add(names), len(ID_NAMES)))
        self.write_metrics(image)
        self.write_contexts(image)
        return image.data + b"_meta.db"

    def by_context(self, values: list[Values]) -> dict[int, Values]:
        """By context, then metric, then position in profile.db."""
        turned: dict[int, Values] = defaultdict(lambda: defaultdict(dict))
        for position, (thread, runs) in enumerate(zip(self.threads, values), start=1):
            for context, run in () if thread.is_summary else runs.items():
                for key, value in run.items():
                    turned[context][key][position] = value
        return turned

    def profile_db(self, values: list[Values]) -> bytearray:
        image = Image(b"prof", 2, self.padding)
        summed = {context: {self.summary_key(key, number): summary.over(list(run.values()))
                            for key, run in runs.items()
                            for number, summary in enumerate(self.summaries)}
                  for context, runs in self.by_context(values).items()}
        records = [image.block(summed, "I", "H") + struct.pack("<QI", 0, 1)]
        # The threads' ids lie together, apart from the values, as hpcprof writes them.
        tuples = [image.add(struct.pack("<H6x", len(thread.ids))
                            + b"".join(struct.pack("<B3xIQ", *part, 0) for part in thread.ids))
                  for thread in self.threads]
        for thread, runs, ids_at in zip(self.threads, values, tuples):
            records.append(image.block(runs, "I", "H")
                           + struct.pack("<QI", ids_at, thread.is_summary))
        image.table(0, 48, records)
        return image.data + b"_prof.db"

    def cct_db(self, values: list[Values]) -> bytearray:
        image = Image(b"ctxt", 1, self.padding)
        turned = self.by_context(values)
        image.table(0, 32, [image.block(turned[context], "H", "I")
                            for context in range(max(turned, default=0) + 1)])
        return image.data + b"__ctx.db"

    def trace_db(self) -> bytearray:
        image = Image(b"trce", 1, self.padding)
        records = []
        for position, thread in enumerate(self.threads, start=1):
            start = image.add(thread.trace)
            records.append(struct.pack("<I4xQQ", position, start, start + len(thread.trace)))
        image.section(0, struct.pack("<QIB19x", image.array(24, records), len(records),
                                     image.stride(24)))
        image.data += b"trace.db"
        return image.data


def trace_of(records: Iterable[tuple[float, Context | None]]) -> bytes:
    """From the seconds into the run, and where the thread is then; None is idle."""
    start = 1_700_000_000 * 10**9
    return b"".join(struct.pack("<QI", start + round(seconds * 1e9), context.id if context else 0)
                    for seconds, context in records)


def thread_key(metric: int, scope: int) -> int:
    return metric * len(SCOPES) + scope


def thread_values(thread: Thread) -> Values:
    """Carries each cost up: to the nearest call as `function`, to the top as `execution`."""
    values: Values = defaultdict(lambda: defaultdict(float))
    for start, metric, cost in thread.costs:
        values[start.id][thread_key(metric, POINT_SCOPE)] += cost
        values[0][thread_key(metric, EXECUTION_SCOPE)] += cost
        context: Context | None = start
        in_function = True
        while context:
            values[context.id][thread_key(metric, EXECUTION_SCOPE)] += cost
            if in_function:
                values[context.id][thread_key(metric, FUNCTION_SCOPE)] += cost
            in_function &= context.relation == NESTED
            context = context.parent
    return values


def write_paths(image: Image, section: int, paths: list[str | None]) -> dict[str | None, int]:
    distinct = [path for path in dict.fromkeys(paths) if path]
    first = image.table(section, 16, [struct.pack("<8xQ", image.text(path)) for path in distinct])
    return {None: 0} | {path: first + at * image.stride(16) for at, path in enumerate(distinct)}
