"""The structural diff: the few changes that turn one graph into another, whatever happened to ids and layout."""

from graphkin.diffing.change import Change
from graphkin.diffing.result import Diff, FileDiff, FolderDiff

__all__ = ["Change", "Diff", "FileDiff", "FolderDiff"]
