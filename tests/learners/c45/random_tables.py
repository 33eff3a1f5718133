"""Seeded tables and options on which C45 must equal J48. Run as a module to try many more."""

import re
import sys
from dataclasses import replace

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.roles import Roles
from wekabridge.data.table import Header, Table
from wekabridge.learners.sample import Sample
from wekabridge.schemes.registry import parse_scheme


def random_column(random, name, rows):
    kind = random.integers(7)
    if kind < 2:
        labels = random.choice([1, 2, 2, 3, 5, 12, 40])
        # Uneven shares leave some labels empty.
        cells = random.choice(labels, rows, p=random.dirichlet(np.full(labels, 0.7))).astype(float)
        return Attribute(name, "nominal", tuple(f"l'{j}" for j in range(labels))), cells
    cells = random.normal(size=rows)
    forms = [cells, cells.round(1), (2 * cells).round(), cells * 5e-5, cells * 1e9]
    return Attribute(name), forms[kind - 2]


def random_sample(random):
    rows, classes = random.choice([3, 12, 40, 150, 600]), random.choice([2, 2, 3, 4, 5, 6])
    columns = [random_column(random, f"x{j}", rows) for j in range(random.integers(1, 8))]
    X = np.column_stack([cells for _, cells in columns])
    standard = (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-30)
    signal = np.sin(standard * random.uniform(0, 3, X.shape[1])) @ random.normal(
        size=(X.shape[1], classes)
    )
    y = (signal + random.choice([0.1, 1, 2]) * random.normal(size=signal.shape)).argmax(axis=1)
    if random.random() < 0.6:
        X[random.random(X.shape) < random.choice([0, 0.03, 0.2, 0.7], X.shape[1])] = np.nan
    if random.random() < 0.2:
        y[random.random(rows) < 0.1] = -1
    weights = [
        np.ones(rows),
        np.ones(rows),
        random.integers(0, 30, rows).astype(float),
        random.exponential(size=rows),
        np.exp(random.normal(-5, 5, rows)).clip(0, 100),
    ][random.integers(5)]
    target = Attribute("class", "nominal", tuple("abcdef"[:classes]))
    header = Header(tuple(column for column, _ in columns), target)
    sample = Sample.of(Table(header, X, y.astype(np.int32), weights, Roles(0)))
    if random.random() < 0.4:
        sample = sample.take(random.integers(rows, size=rows))
    if random.random() < 0.15:
        changed = random.random(rows) < 0.2
        sample = replace(sample, labels=np.where(changed, 0, sample.y))
    return sample


def random_flags(random):
    flags = [flag for flag in ("-U", "-A", "-B", "-O", "-J") if random.random() < 0.25]
    if "-U" not in flags:
        flags += [random.choice(["", "", "-C 0.01", "-C 0.1", "-C 0.5"])]
        flags += ["-S"] * (random.random() < 0.25)
    return " ".join([*flags, random.choice(["", "", "-M 0", "-M 1", "-M 5", "-M 30"])])


def differences(sample, flags, X):
    """What differs between C45 and J48, trained on the sample and scoring X."""
    header = sample.header
    ours, wekas = (parse_scheme(f"{name} {flags}").train(sample) for name in ("C45", "J48"))
    found = []
    if not np.abs(ours.scores(header, X) - wekas.scores(header, X)).max() <= 1e-9:
        found.append("probabilities")
    for form in ("describe", "graph"):
        texts = [getattr(model, form)(header) for model in (ours, wekas)]
        if texts[0] != texts[1]:
            found.append("a half" if _only_halves_differ(ours, *texts) else form)
    return found


def _only_halves_differ(tree, ours, wekas):
    """A weight such as 1.125 prints as 1.12 or 1.13, by the order in which its parts were added."""
    ours, wekas = (re.split(r"(?<=[(/])(\d+\.\d+)(?=[/)])", text) for text in (ours, wekas))
    weights = tree.class_weights.sum(axis=1)
    printed = np.append(weights, weights - tree.class_weights.max(axis=1))
    return ours[::2] == wekas[::2] and all(
        a == b or np.abs(printed - (float(a) + float(b)) / 2).min() < 1e-9
        for a, b in zip(ours[1::2], wekas[1::2], strict=True)
    )


def check(seed):
    random = np.random.default_rng(seed)
    sample, flags = random_sample(random), random_flags(random)
    X = sample.table.X
    unseen = random.permuted(X, axis=0)
    unseen[random.random(X.shape) < 0.1] = np.nan
    return flags, differences(sample, flags, np.vstack([X, unseen]))


if __name__ == "__main__":
    for seed in range(int(sys.argv[1])):
        flags, found = check(seed)
        if found:
            print(seed, flags, found)
