"""Matching graphs whose tables of all pairs would not fit in memory, or would be wasted on nearly equal graphs.

Equal graphs are settled by `isomorphism`. For others, `search` takes a `Problem`: `growth` guesses a mapping, `anchors`
proves as much of it right as it can, and `regions` hands what is left to the one solver, as a sparse list of pairs.
Where too much is left, the solver improves the mapping a window at a time, and the upper bound comes from counting.
"""
