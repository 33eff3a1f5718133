def test_the_last_caller_to_leave_lifts_the_limit_from_any_thread(python):
    ran = python(
        "import numpy\n"
        "from concurrent.futures import ThreadPoolExecutor\n"
        "from threadpoolctl import threadpool_info\n"
        "from wekabridge.schemes.auto_router.blas import single_threaded\n"
        "def show(): print(threadpool_info()[0]['num_threads'])\n"
        "first, other_thread = single_threaded(), ThreadPoolExecutor(1)\n"
        "show()\n"
        "other_thread.submit(first.__enter__).result()\n"
        "with single_threaded():\n"
        "    other_thread.submit(first.__exit__, None, None, None).result()\n"
        "    show()\n"
        "show()",
        OPENBLAS_NUM_THREADS="2",
    )
    assert ran.out.split() == ["2", "1", "2"], ran.err
