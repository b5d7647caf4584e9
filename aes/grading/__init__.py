"""Graders: from a table of features to marks. Only fitting and explaining import scikit-learn or LightGBM."""

KINDS = ("boosted", "tree", "linear")
