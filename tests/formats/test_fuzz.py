import random

import pytest

from tests.formats.fuzz import check, damaged, seeds


@pytest.mark.parametrize(("name", "data"), seeds(), ids=[name for name, _ in seeds()])
def test_a_damaged_file_is_read_or_refused_in_one_line(name, data):
    rng = random.Random(1)
    outcomes = {check(name, damaged(data, rng)) for _ in range(150)}
    assert outcomes == {True, False}
