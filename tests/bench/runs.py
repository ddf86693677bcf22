"""Runs `thrustlined bench` on the benchmarks' scenes."""

import json
import operator
import subprocess
import tempfile
from pathlib import Path

from scenes import SCENES

SERVER = Path(__file__).resolve().parents[2] / "build" / "bin" / "thrustlined"


def bench(name, *options, scale=1):
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(SCENES[name](scale), file)
        file.flush()
        return json.loads(subprocess.check_output([SERVER, "bench", file.name, "--json", *map(str, options)]))


def judge(targets):
    """Prints each (label, figure, sign, limit) as a row, and returns whether all are met."""
    comparisons = {"<": operator.lt, "<=": operator.le, "==": operator.eq, ">=": operator.ge}
    print("| Figure | Measured | Target | |\n|---|---|---|---|")
    verdicts = []
    for label, value, sign, limit in targets:
        verdicts.append(comparisons[sign](value, limit))
        print(f"| {label} | {value:.4g} | {sign} {limit} | {'met' if verdicts[-1] else 'MISSED'} |")
    return all(verdicts)
