"""Fits the chance that a numeric label is wrong on the sets of numeric_sets.py, and writes it into the package."""

import numpy as np
from joblib import Parallel, delayed

from benchmarks.networks import examples, fit_networks
from benchmarks.numeric_sets import known_sets
from labelsieve.tasks.numbers.auto.assessment import POSTERIOR
from labelsieve.tasks.numbers.auto.causes import causes_of
from labelsieve.tasks.numbers.auto.signals import signals_of
from labelsieve.threads import thread_count

# With more steps the networks learn single tables by heart, and do worse on others.
STEPS = 2000
ROWS_A_SET = 200


def signals_and_suspicion(study):
    causes = causes_of(study.labels, study.warp, study.forecast, study.exchanges, with_spelling_slips=True)
    return signals_of(study, causes), causes.suspicion


def sample_of(known, number):
    return examples(known, *signals_and_suspicion(known.study), ROWS_A_SET, 1, np.random.default_rng(number))


if __name__ == "__main__":
    sets = known_sets()
    print(f"Fitting on {len(sets):,} sets, of which {sum(not one.wrong.any() for one in sets):,} are clean.")
    samples = Parallel(thread_count())(delayed(sample_of)(known, number) for number, known in enumerate(sets))
    np.savez(POSTERIOR, **vars(fit_networks(samples, STEPS)))
