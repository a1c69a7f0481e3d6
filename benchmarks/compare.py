"""Compare the working tree's benches with those of a commit, and fail on a real slowdown.

The two builds take turns, so that a noisy machine affects both alike. A bench fails if the 99%
interval of its time ratio lies wholly above 1.10.
"""

import argparse
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIMIT = 1.10
# Student's t for a 99% interval after this many rounds. An undecided bench goes on to the next.
STUDENT = {5: 4.604, 10: 3.250, 20: 2.861, 40: 2.708}
QUICK = ["--warm-up-time=0.03", "--measurement-time=0.08", "--sample-size=10", "--nresamples=1001"]


def output(*command: str | Path, cwd: Path = ROOT) -> str:
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def check_out(ref: str, folder: Path) -> None:
    """Unpack a commit, with new times on its files so that Cargo rebuilds them."""
    commit = output("git", "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}").strip()
    stamp = folder / ".commit"
    if stamp.exists() and stamp.read_text() == commit:
        return
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, capture_output=True)
    subprocess.run(["tar", "-xm"], cwd=folder, input=archive.stdout, check=True)
    stamp.write_text(commit)


def build(tree: Path, target: Path, pattern: str) -> dict[str, str]:
    """The executable of each bench whose name matches."""
    options = ["--no-run", "-p=benchmarks", "--bench=*", "--message-format=json-render-diagnostics"]
    lines = output("cargo", "bench", *options, f"--target-dir={target}", cwd=tree).splitlines()
    built = [message for message in map(json.loads, lines) if message.get("executable")]
    return {
        name: message["executable"]
        for message in built
        if message["target"]["kind"] == ["bench"]
        for name in re.findall(
            r"^(.*): benchmark$", output(message["executable"], "--bench", "--list"), re.MULTILINE
        )
        if re.search(pattern, name)
    }


def nanoseconds(executable: str, name: str) -> float:
    with tempfile.TemporaryDirectory() as home:
        command = [executable, "--bench", *QUICK, "--exact", name]
        subprocess.run(
            command, env=os.environ | {"CRITERION_HOME": home}, check=True, capture_output=True
        )
        sample = json.loads(next(Path(home).glob("**/new/sample.json")).read_text())
    return float(
        statistics.median(
            time / count for time, count in zip(sample["times"], sample["iters"], strict=True)
        )
    )


def compare(name: str, old: str, new: str) -> tuple[float, float, float]:
    """The ratio of new time to old, between the ends of its interval."""
    logs: list[float] = []
    for rounds, t in STUDENT.items():
        while len(logs) < rounds:
            order = [old, new] if len(logs) % 2 else [new, old]
            times = {executable: nanoseconds(executable, name) for executable in order}
            logs.append(math.log(times[new] / times[old]))
        mean, half = statistics.mean(logs), t * statistics.stdev(logs) / math.sqrt(rounds)
        if abs(mean - math.log(LIMIT)) > half:
            break
    return math.exp(mean - half), math.exp(mean), math.exp(mean + half)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench-compare", description=__doc__)
    parser.add_argument("ref", help="the commit to compare with, such as main")
    parser.add_argument("pattern", nargs="?", default="", help="only benches that match this regex")
    arguments = parser.parse_args()
    work = ROOT / "target" / "bench-compare"
    try:
        check_out(arguments.ref, work / "tree")
        old = build(work / "tree", work / "target", arguments.pattern)
        new = build(ROOT, ROOT / "target", arguments.pattern)
    except subprocess.CalledProcessError as error:
        parser.error(f"`{' '.join(map(str, error.cmd))}` failed; name a commit that builds")
    if not old.keys() & new.keys():
        parser.error(
            "no bench in both trees matches; `cargo bench -p benchmarks -- --list` lists them"
        )

    slower = 0
    print("new/old  99% interval   bench")
    for name in sorted(old.keys() | new.keys()):
        if name not in old or name not in new:
            print(f"{'added' if name in new else 'removed':>7}{'':17}{name}")
            continue
        low, ratio, high = compare(name, old[name], new[name])
        slower += low > LIMIT
        mark = "  SLOWER" if low > LIMIT else "  too noisy to tell" if high > LIMIT else ""
        print(f"{ratio:7.3f}  {low:.3f} - {high:.3f}  {name}{mark}", flush=True)
    print(f"{slower} slower by more than {LIMIT - 1:.0%}")
    return 1 if slower else 0


if __name__ == "__main__":
    sys.exit(main())
