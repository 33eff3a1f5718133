"""A small instance of every estimator."""

from sklearn.tree import DecisionTreeClassifier

import wekabridge as wb


def small_ensembles(learner=None):
    learner = learner or wb.J48()
    return [
        wb.BalancedBagging(learner, 5),
        wb.MarginBoost(learner, 4),
        wb.ClusteredSampling(learner, 3, clusters=3),
        wb.Router([wb.BalancedBagging(learner, 3), learner], wb.BalancedBagging(learner, 3), 3),
        wb.MetaCost(learner, 3),
        wb.MinimumRisk(learner),
        wb.AdaCost(learner, 3),
        wb.CSB(learner, 3),
        wb.Resampled(learner),
        wb.Calibrated(wb.BalancedBagging(learner, 3), folds=3),
        wb.Cutoff(learner, recall=0.8, folds=3),
    ]


def small_estimators():
    return [
        *small_ensembles(),
        wb.Resampled(sampler="smote"),
        wb.BalancedBagging(DecisionTreeClassifier(), 5),
        wb.AutoRouter(),
        wb.J48(),
        wb.C45(),
        wb.SMO(),
        wb.WekaClassifier("IBk -K 3"),
        wb.ScikitLearner("LogisticRegression"),
    ]


def name(model):
    return type(model).__name__
