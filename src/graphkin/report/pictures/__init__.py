"""The page of each kind of result. A page gives both the SVG and the HTML."""

WIDE = 1.6
"""The ratio of width to height for a drawing that is seen alone."""
UPRIGHT = 0.8
"""The same for one of two that are seen side by side."""
MOST_VIEWS = 50
