import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from bernstein_ggm import infer, transform
from bernstein_ggm.sklearn import LogCPM, NetworkEstimator, NormalScores, SampleSmoother


def checks_that_do_not_apply(estimator):
    if not isinstance(estimator, SampleSmoother):
        return {}
    names = "check_methods_sample_order_invariance", "check_methods_subset_invariance"
    return dict.fromkeys(names, "it mixes neighbouring rows by design")


@parametrize_with_checks(
    [NetworkEstimator(), NetworkEstimator("mb"), NormalScores(), LogCPM(), SampleSmoother()],
    expected_failed_checks=checks_that_do_not_apply,
)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_a_pipeline_equals_the_library_calls(frame):
    steps = NormalScores("bernstein_cdf"), NetworkEstimator("mb", penalty=0.4)
    pipeline = make_pipeline(*steps).set_output(transform="pandas").fit(frame)
    expected = infer(transform(frame, "bernstein_cdf"), "mb", penalty=0.4)
    pd.testing.assert_frame_equal(pipeline[-1].edges_, expected.edges)


def test_new_samples_are_scored_by_the_training_samples():
    scores = NormalScores().fit([[1.0], [10.0], [100.0]]).transform([[10], [5.5], [999]])
    np.testing.assert_allclose(scores.ravel(), [0, -0.67449 / 2, 0.67449], atol=1e-5)
