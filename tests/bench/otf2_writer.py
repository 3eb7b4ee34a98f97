"""Writes OTF2 3.0 traces without libotf2, for the tests and the benchmark."""
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Union

CHUNK_BYTES = 1 << 20
UNDEFINED = 2**32 - 1
COMPILER, MPI, HIP = 2, 4, 23  # paradigms
BARRIER, BCAST, ALLREDUCE, REDUCE = 0, 1, 11, 12  # collectives
UINT64 = 4
LIBRARIES = {"MPI": (MPI, "MPI"), "hip": (HIP, "HIP")}  # by the start of a region's name

Field = Union[int, bytes]


def packed(*fields: Field) -> bytes:
    """A number follows its size in bytes. Other fields are written as they are."""
    parts = []
    for field in fields:
        if isinstance(field, bytes):
            parts.append(field)
        elif field == UNDEFINED:
            parts.append(b"\xff")
        else:
            size = (field.bit_length() + 7) // 8
            parts.append(bytes([size]) + field.to_bytes(size, "little"))
    return b"".join(parts)


def byte(*values: int) -> bytes:
    return bytes(values)


def record(kind: int, *fields: Field) -> bytes:
    body = packed(*fields)
    size = byte(len(body)) if len(body) < 255 else b"\xff" + struct.pack("<Q", len(body))
    return byte(kind) + size + body


def chunk(first: int, last: int, records: Union[bytes, bytearray]) -> bytes:
    return b"\x03B" + struct.pack("<QQ", first, last) + records


END = b"\x02\x01"


class Location:
    """Its events are added in the order of time."""

    def __init__(self, trace: "Trace", number: int, name: str, kind: int, group: int) -> None:
        self.trace, self.number, self.name, self.kind, self.group = trace, number, name, kind, group
        self.chunks: list[bytes] = []
        self.records = bytearray()
        self.events = self.events_in_chunks = 0

    def add(self, time: int, event: bytes) -> None:
        if len(self.records) + len(event) + 64 > CHUNK_BYTES:
            self.chunks.append(self.open_chunk().ljust(CHUNK_BYTES, b"\0"))
            self.records, self.events_in_chunks = bytearray(), self.events
        self.records += b"\x05" + struct.pack("<Q", time) + event
        self.events += 1

    def open_chunk(self) -> bytes:
        return chunk(self.events_in_chunks + 1, self.events, self.records)

    def enter(self, time: int, region: str) -> None:
        self.add(time, b"\x0c" + self.trace.region(region))

    def leave(self, time: int, region: str) -> None:
        self.add(time, b"\x0d" + self.trace.region(region))

    def call(self, start: int, end: int, region: str, *events: bytes,
             at_start: bytes = b"") -> None:
        """A call with events inside it, which come at its end."""
        self.enter(start, region)
        if at_start:
            self.add(start, at_start)
        for event in events:
            self.add(end, event)
        self.leave(end, region)


def send(receiver: int, size: int, communicator: int = 0, tag: int = 0) -> bytes:
    return record(14, receiver, communicator, tag, size)


def receive(sender: int, size: int, communicator: int = 0, tag: int = 0) -> bytes:
    return record(18, sender, communicator, tag, size)


def post_receive(request: int) -> bytes:
    return b"\x11" + packed(request)


def complete_receive(request: int, sender: int, size: int, tag: int = 0) -> bytes:
    return record(19, sender, 0, tag, size, request)


def collective(operation: int, root: int = UNDEFINED, size: int = 0) -> bytes:
    return record(23, byte(operation), 0, root, size, size)


def post_collective(request: int) -> bytes:
    return record(85, request)


def complete_collective(request: int, operation: int) -> bytes:
    return record(86, byte(operation), 0, UNDEFINED, 8, 8, request)


def counter(value: int) -> bytes:
    return record(31, 0, byte(1, UINT64), value)


def call_site(number: int) -> bytes:
    return record(34, 0, number)


PROGRAM_END = record(84, 0)


class Trace:
    """MPI ranks with one thread each. Communicator 0 is the world."""

    def __init__(self, ranks: int, ticks_per_second: int) -> None:
        self.definitions = [record(5, ticks_per_second, 0, 0, UNDEFINED)]
        self.strings: dict[str, int] = {}
        self.regions: dict[str, bytes] = {}
        self.communicators = 0
        self.define(12, 0, self.string("node1"), self.string("node"), UNDEFINED)
        for rank in range(ranks):
            self.define(13, rank, self.string(f"MPI Rank {rank}"), byte(1), 0, UNDEFINED)
        self.ranks = [Location(self, rank, "Master thread", 1, rank) for rank in range(ranks)]
        self.streams: list[Location] = []
        self.define(18, 0, self.string(""), byte(6), ranks, *range(ranks), byte(4, MPI), 0)
        self.communicator(range(ranks))
        self.define(19, 0, self.string("PAPI_TOT_CYC"), self.string(""), byte(1, 0, UINT64, 1), 0,
                    self.string("#"))
        self.define(20, 0, byte(1), 0, byte(0, 2))
        self.define(23, 0, self.string("callsite id"), byte(2))

    def define(self, kind: int, *fields: Field) -> None:
        self.definitions.append(record(kind, *fields))

    def string(self, text: str) -> int:
        if text not in self.strings:
            self.strings[text] = len(self.strings)
            self.define(10, self.strings[text], text.encode() + b"\0")
        return self.strings[text]

    def region(self, name: str) -> bytes:
        if name not in self.regions:
            paradigm, file = LIBRARIES.get(name[:3], (COMPILER, "heat.c"))
            number = len(self.regions)
            self.regions[name] = packed(number)
            self.define(15, number, self.string(name), self.string(""), byte(1), self.string(file),
                        10 + number, 0, self.string(name), byte(1, paradigm), 0)
        return self.regions[name]

    def communicator(self, members: Sequence[int]) -> int:
        number = self.communicators
        self.communicators += 1
        self.define(18, number + 1, self.string(""), byte(4), len(members), *members,
                    byte(5, MPI), 0)
        self.define(22, number, self.string(""), number + 1, UNDEFINED, 0)
        return number

    def stream(self, rank: int, name: str) -> Location:
        group = len(self.ranks) + len(self.streams)
        self.define(13, group, self.string("HIP Context"), byte(2), 0, rank)
        self.streams.append(Location(self, group << 32 | rank, name, 2, group))
        return self.streams[-1]

    def program_begin(self, path: str) -> bytes:
        return record(83, self.string(path), 0)

    def write(self, folder: Path) -> None:
        (folder / "traces").mkdir(parents=True)
        locations = self.ranks + self.streams
        for each in locations:
            self.define(14, each.number, self.string(each.name), byte(each.kind), each.events,
                        each.group)
            stem = folder / "traces" / str(each.number)
            stem.with_suffix(".def").write_bytes(chunk(1, 0, END))
            stem.with_suffix(".evt").write_bytes(b"".join([*each.chunks, each.open_chunk(), END]))
        (folder / "traces.def").write_bytes(chunk(1, 0, b"".join(self.definitions) + END))
        # The versions, the sizes of chunks, plain files, the counts, and no texts or properties.
        (folder / "traces.otf2").write_bytes(
            b"\x03BOTF2\0" + byte(3, 2, 3, 0, 2) + struct.pack("<QQ", CHUNK_BYTES, 4 * CHUNK_BYTES)
            + byte(1, 1) + struct.pack("<QQ", len(locations), len(self.definitions))
            + bytes(3 + 4 + 8 + 4 + 4) + END + b"\0")
