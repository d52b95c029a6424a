"""Similarity of labels and other text.

A label similarity is any object with a `matrix` method. It is symmetric, lies in [0, 1], and is 1 for equal labels.
"""

from graphkin.labels.choice import LabelSimilarity, label_similarity
from graphkin.labels.words import split_words

__all__ = ["LabelSimilarity", "label_similarity", "split_words"]
