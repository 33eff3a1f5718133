"""Accuracy on real text: `python -m scripts.benchmark_text FOLDER`.

FOLDER is NLTK's copy of Reuters-21578, with `cats.txt`. Each topic is a rare class, learned from
the training articles and measured on the others. Prints the table of docs/sparse.md.
"""

import argparse
import time
import warnings
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegressionCV
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import wekabridge as wb
from wekabridge.support.types import Floats, Mask

#: The defaults were chosen on these, so they are not measured.
CHOSEN_ON = ("corn", "ship", "interest", "gnp", "veg-oil", "bop")
_LEAST_ARTICLES = 50

Method = Callable[[pd.Series, Mask, pd.Series], Floats]


def ours(scheme: str) -> Method:
    def scores(texts: pd.Series, y: Mask, new: pd.Series) -> Floats:
        data = wb.read_data({"text": texts, "topic": y}, types={"text": "text"}, event=True)
        return wb.from_scheme(scheme).fit(data).predict_proba({"text": new})[:, 1]

    return scores


def theirs(*steps: Any) -> Method:
    def scores(texts: pd.Series, y: Mask, new: pd.Series) -> Floats:
        model = make_pipeline(*steps).fit(texts, y)
        if hasattr(model, "decision_function"):
            return np.asarray(model.decision_function(new))
        return np.asarray(np.diff(model.predict_log_proba(new))[:, 0])

    return scores


def methods() -> dict[str, Method]:
    tf_idf = TfidfVectorizer(min_df=2, sublinear_tf=True)
    tuned = LogisticRegressionCV(Cs=[1, 10, 100, 1000], scoring="neg_log_loss", solver="liblinear")
    return {
        "`AutoRouter`": ours("AutoRouter"),
        "tf-idf, logistic regression with a tuned penalty": theirs(tf_idf, tuned),
        "tf-idf, linear support vector machine": theirs(tf_idf, LinearSVC()),
        "Counts, multinomial naive Bayes": theirs(CountVectorizer(min_df=2), MultinomialNB()),
    }


def articles(folder: Path) -> pd.DataFrame:
    lines = [line.split() for line in (folder / "cats.txt").read_text().splitlines()]
    rows = [
        ((folder / name).read_text("latin-1"), topics, name.startswith("training"))
        for name, *topics in lines
    ]
    return pd.DataFrame(rows, columns=["text", "topics", "training"])


def measured(method: Method, frame: pd.DataFrame, topic: str) -> tuple[float, float, float]:
    y, seen = (
        np.array([topic in topics for topics in frame["topics"]]),
        frame["training"].to_numpy(),
    )
    start = time.perf_counter()
    scores = method(frame["text"][seen], y[seen], frame["text"][~seen])
    seconds = time.perf_counter() - start
    return roc_auc_score(y[~seen], scores), average_precision_score(y[~seen], scores), seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    frame = articles(parser.parse_args().folder)
    warnings.simplefilter("ignore")
    sizes = Counter(topic for topics in frame["topics"][frame["training"]] for topic in topics)
    chosen = [t for t, size in sizes.items() if size >= _LEAST_ARTICLES and t not in CHOSEN_ON]
    print(
        f"| Mean of {len(chosen)} topics | AUC | Average precision | Seconds |\n|---|--:|--:|--:|"
    )
    for name, method in methods().items():
        auc, precision, seconds = np.mean([measured(method, frame, t) for t in chosen], axis=0)
        print(f"| {name} | {auc:.4f} | {precision:.3f} | {seconds:.1f} |", flush=True)
