"""Reads a run's tables and exports as other programs do, and checks them against its result file.

Usage, in a folder that .ci/extended has filled: read_back.py
"""

import csv
import json
import math
import statistics
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

Row = dict[str, Any]


def read_json(name: str) -> Any:
    return json.loads(Path(name).read_text(encoding="utf-8"))


def read_csv(name: str) -> list[Row]:
    with open(name, encoding="utf-8", newline="") as file:
        lines = list(csv.DictReader(file, strict=True))
    assert all(None not in line and None not in line.values() for line in lines), "ragged lines"
    return lines


def same(cell: Any, value: float) -> bool:
    return math.isclose(float(cell), value, rel_tol=1e-13)


def check_trials(rows: list[Row]) -> None:
    lines = {(line["name"], int(line["round"])): line for line in read_csv("trials.csv")}
    assert len(lines) == len(rows)
    for row in rows:
        line = lines[row["name"], row["repetition_index"]]
        assert line["pool"] == row["pool"]
        settings = {f"{g}.{k}": v for g in ("params", "pool_params") for k, v in row[g].items()}
        for key, value in (row | settings).items():
            if type(value) in (int, float):
                assert same(line[key], value), (row["name"], key)


def check_medians(rows: list[Row]) -> None:
    samples: dict[str, list[float]] = {}
    for row in rows:
        samples.setdefault(row["name"], []).append(row[row["headline"]])
    percentiles = {row["name"] for row in rows if row["headline"] == "latency_p99_ns"}
    bencher = read_json("bencher.json")
    github = {entry["name"]: entry for entry in read_json("github.json")}
    table = {f"{line['case']}/{line['candidate']}": line for line in read_csv("table.csv")}
    assert samples.keys() == bencher.keys() == github.keys() == table.keys()
    for name, values in samples.items():
        low, median, high = statistics.quantiles(values, n=4, method="inclusive")
        measure = bencher[name]["latency"]
        assert same(measure["lower_value"], low) and same(measure["upper_value"], high), name
        if name in percentiles:
            # A percentile covers the tasks of all the rounds, so it lies among the rounds' own.
            median = measure["value"]
            assert 0.99 * min(values) <= median <= 1.01 * max(values), name
        for figure in (measure["value"], github[name]["value"], table[name]["median"]):
            assert same(figure, median), name


def check_markdown(rows: list[Row]) -> None:
    page = ElementTree.fromstring(f"<p>{Path('table.html').read_text(encoding='utf-8')}</p>")
    tables = [table for table in page.iter("table") if table.findtext("thead/tr/th") == "pool"]
    labels = [line[0] for table in tables for line in table.iterfind("tbody/tr")]
    assert all(len(cell) == 0 for cell in labels), "a label became markup"
    assert {cell.text for cell in labels} == {row["pool"] for row in rows}


def main() -> None:
    rows = read_json("run.json")["benchmarks"]
    assert rows
    check_trials(rows)
    check_medians(rows)
    check_markdown(rows)


if __name__ == "__main__":
    main()
