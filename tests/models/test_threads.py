from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import ThreadpoolController

from labelsieve.threads import single_threaded_blas


def blas_threads():
    return {pool["num_threads"] for pool in ThreadpoolController().select(user_api="blas").info()}


def test_the_blas_limit_survives_calls_that_overlap_and_end_in_any_order():
    before = blas_threads()
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        for starter, finisher in ((first, second), (second, first)):
            starter.submit(single_threaded_blas.__enter__).result()
            finisher.submit(single_threaded_blas.__enter__).result()
            starter.submit(single_threaded_blas.__exit__).result()
            assert blas_threads() == {1}
            finisher.submit(single_threaded_blas.__exit__).result()
            assert blas_threads() == before
