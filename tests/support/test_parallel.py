import threading
import time

import pytest

from wekabridge import InputError
from wekabridge.support import parallel


def test_nested_maps_keep_order_and_stay_within_the_limit():
    seen = set()

    def inner(value):
        seen.add(threading.get_ident())
        time.sleep(0.001)
        return value

    with parallel.using(3):
        rows = parallel.pmap(lambda i: parallel.pmap(inner, range(i)), range(12))
    assert rows == [list(range(i)) for i in range(12)]
    assert 1 < len(seen) <= 3


def test_a_failure_is_raised_and_stops_the_rest():
    started = []

    def work(i):
        started.append(i)
        time.sleep(0.002)
        return 1 / (i - 3)

    with parallel.using(2), pytest.raises(ZeroDivisionError):
        parallel.pmap(work, range(5000))
    assert len(started) < 5000


@pytest.mark.parametrize("n_jobs", [0, 1.5, "2"])
def test_bad_job_counts_are_refused(n_jobs):
    with pytest.raises(InputError, match="n_jobs"), parallel.using(n_jobs):
        pass
