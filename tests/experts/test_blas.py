from threadpoolctl import ThreadpoolController

from wekabridge.experts.blas import single_threaded


def test_the_last_caller_to_leave_lifts_the_limit():
    libraries = ThreadpoolController().select(user_api="blas")

    def fewest_threads():
        return min(library["num_threads"] for library in libraries.info())

    with libraries.limit(limits=2):
        first, second = single_threaded(), single_threaded()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert fewest_threads() == 1
        assert fewest_threads() == 2
