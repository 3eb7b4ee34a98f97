"""The benchmark's inputs, each generated once, and what it needs to know about them."""
import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

RECIPES = {
    "experiment-tiny": "make-experiment --frames 3000",
    "experiment-small": "make-experiment --frames 30000",
    "experiment": "make-experiment --frames 300000",
    "experiment-tenfold": "make-experiment --frames 3000000",
    "experiment-wide": "make-experiment --frames 20000 --metrics 100",
    "gmon-50000": "make-gmon --procedures 50000",
    "gmon-200000": "make-gmon --procedures 200000",
    "gmon-ranks": "make-gmon --procedures 5000 --ranks 500",
    "gmon-10000": "make-gmon --procedures 10000",
    "gmon-100000": "make-gmon --procedures 100000",
    "tau-2000": "make-tau --ranks 2000",
    "tau-10000": "make-tau --ranks 10000",
    "tau-pairs": "make-tau --ranks 2000 --depth 2",
    "callgrind.out.small": "make-callgrind --megabytes 1",
    "callgrind-50.out": "make-callgrind --megabytes 50",
    "callgrind.out": "make-callgrind --megabytes 100",
    "stacks.folded": "make-folded --megabytes 100",
    "night.folded": "make-folded --megabytes 10",
    "perf-data": "make-perf-data --megabytes 330",
    "perf-data-tenfold": "make-perf-data --megabytes 3300",
    "perf-data-short": "make-perf-data --megabytes 1",
    "perf-endless": "make-endless-perf-data",
    "perf-endless-rounds": "make-endless-perf-data --rounds",
    "events.json": "make-trace-events --megabytes 200",
    "nsight.sqlite": "make-nsight --rows 5000000",
    "nsight-tenth.sqlite": "make-nsight --rows 500000",
    "otf2": "make-otf2 --events 10000000",
    "otf2-tenth": "make-otf2 --events 1000000",
    "cube-4000.cubex": "make-cube --ranks 4000",
    "cube-16000.cubex": "make-cube --ranks 16000",
    "own-names-10000.json": "make-own-names --threads 10000",
    "own-names-100000.json": "make-own-names --threads 100000",
    "untraced": "make-metadb --ranks 1000",
    "traced": "make-metadb --ranks 1000 --records 50000",
    "recording-100": "make-recording --ranks 100",
    "recording-1000": "make-recording --ranks 1000",
    "ranks-10": "make-metadb --ranks 10",
    "ranks-10000": "make-metadb --ranks 10000",
}


@dataclass
class Inputs:
    folder: Path

    def __getitem__(self, name: str) -> Path:
        path = self.folder / name
        if not path.exists():
            print(f"generating {path}", file=sys.stderr)
            generator, *options = RECIPES[name].split()
            self.folder.mkdir(parents=True, exist_ok=True)
            partial = self.folder / f"{name}.partial"
            subprocess.run([sys.executable, Path(__file__).with_name(generator), partial, *options],
                           stdout=sys.stderr, check=True)
            partial.rename(path)
        return path

    def copies(self, name: str, count: int) -> Path:
        """A folder with the file once for each rank."""
        folder = self.folder / f"{name}-{count}"
        folder.mkdir(parents=True, exist_ok=True)
        for rank in range(count):
            shutil.copyfile(self[name], folder / f"{name}.{rank}")
        return folder


def stored_values(database: Path) -> int:
    with open(database / "experiment.xml", "rb") as lines:
        return sum(line.count(b"<M ") for line in lines)


def hardest_names(database: Path) -> tuple[str, str]:
    """Of the plainly named procedures, the one with the most frames, and the deepest with one."""
    names: dict[str, str] = {}
    frames: Counter[str] = Counter()
    depths: dict[str, int] = {}
    depth = 0
    with open(database / "experiment.xml", encoding="utf-8") as lines:
        for line in lines:
            if line.startswith("</PF>"):
                depth -= 1
            elif line.startswith("<PF "):
                depth += 1
                if name := names.get(line.split('"')[-2]):
                    frames[name] += 1
                    depths[name] = depth
            elif procedure := re.match(r' *<Procedure i="(\d+)" n="(\w+)"', line):
                names[procedure[1]] = procedure[2]
    single = [name for name, count in frames.items() if count == 1]
    return frames.most_common(1)[0][0], max(single, key=depths.__getitem__)
