import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

from committee.evolution.genome import GenomeProblem
from committee.evolution.kernel import gaussian_kernel, kernel_vote

IRIS = minmax_scale(load_iris().data)
SIGNS = np.where(load_iris().target == 1, 1.0, -1.0)


def direct_kernel(rows, centres, gamma):
    return np.exp(-np.minimum((gamma * (rows[:, None] - centres) ** 2).sum(axis=2), 60))


def iris_problem(**options):
    return GenomeProblem(IRIS[::2], SIGNS[::2], IRIS[1::2], SIGNS[1::2], **options)


@pytest.mark.parametrize("seed", range(8))
def test_kernel_and_vote_equal_the_direct_formula(seed):
    random = np.random.default_rng(seed)
    n, m, d = random.integers(1, [130, 70, 12])
    rows, centres, weights = random.random((n, d)), random.random((m, d)), random.random(m)
    gamma = 10 ** random.uniform(-2, 3, d) * (random.random(d) < 0.6)
    expected = direct_kernel(rows, centres, gamma)
    np.testing.assert_allclose(gaussian_kernel(rows, centres, gamma), expected, rtol=1e-10)
    np.testing.assert_allclose(kernel_vote(rows, centres, gamma, weights), expected @ weights, rtol=1e-9)
    assert np.linalg.eigvalsh(gaussian_kernel(rows, rows, gamma)).min() > -1e-9


def test_the_compiled_exponential_is_accurate_over_its_whole_range():
    exponents = np.linspace(0, 60, 2001)
    values = kernel_vote(np.sqrt(exponents)[:, None], np.zeros((1, 1)), np.ones(1), np.ones(1))
    np.testing.assert_allclose(values, np.exp(-exponents), rtol=1e-10)


def test_equal_widths_give_the_rbf_kernel_and_dropped_columns_are_ignored():
    np.testing.assert_allclose(gaussian_kernel(IRIS, IRIS, np.full(4, 2.5)), rbf_kernel(IRIS, gamma=2.5))
    np.testing.assert_allclose(gaussian_kernel(IRIS, IRIS, [2, 0, 2, 0]), rbf_kernel(IRIS[:, ::2], gamma=2))


def test_shapes_are_checked_before_compiled_code():
    with pytest.raises(ValueError, match="one column for each gamma"):
        kernel_vote(IRIS, IRIS[:, :2], np.ones(4), SIGNS)
    with pytest.raises(ValueError, match="weights"):
        kernel_vote(IRIS, IRIS, np.ones(4), SIGNS[:5])
    with pytest.raises(ValueError, match="84 genes"):
        iris_problem().error(np.ones(9))


def test_the_multipliers_of_an_svc_reproduce_it():
    svc = SVC(C=0.9, gamma=1 / (2 * 0.3**2), tol=1e-9).fit(IRIS[::2], SIGNS[::2])
    alpha = np.zeros(75)
    alpha[svc.support_] = np.abs(svc.dual_coef_[0])
    kernel_genes, expected = [0.9, *[0.3] * 4, *[1] * 4], svc.decision_function(IRIS[1::2])
    genome = np.array([*kernel_genes, *alpha])
    np.testing.assert_allclose(iris_problem().machine(genome).decide(IRIS[1::2]), expected, atol=1e-5)
    assert iris_problem().error(genome) == pytest.approx(1 - svc.score(IRIS[1::2], SIGNS[1::2]))
    solved = iris_problem(dual=True).machine(np.array(kernel_genes))
    np.testing.assert_allclose(solved.decide(IRIS[1::2]), expected, atol=5e-3)


@pytest.mark.parametrize("drop", [True, False])
def test_random_genomes_follow_the_printed_algorithm(drop):
    problem = iris_problem()
    for genome in np.random.default_rng(0).random((40, problem.n_genes)):
        C, sigma, beta, alpha = np.split(genome, [1, 5, 9])
        gamma = np.where((beta > 0.5) | (not drop), beta / (2 * sigma**2), 0)
        votes = direct_kernel(IRIS, IRIS[::2], gamma) @ (alpha * SIGNS[::2])
        on_margin = (alpha > 1e-5 * C) & (alpha < C - 1e-5 * C)
        bias = (SIGNS[::2] - votes[::2])[on_margin].mean() if on_margin.any() else 0
        decisions = problem.machine(genome, drop=drop).decide(IRIS[1::2])
        np.testing.assert_allclose(decisions, votes[1::2] + bias, atol=1e-7)
        assert problem.error(genome, drop=drop) == np.mean((decisions > 0) != (SIGNS[1::2] > 0))


@pytest.mark.parametrize("dual", [False, True])
@pytest.mark.parametrize("gene", [0.0, 0.5])
def test_a_genome_that_drops_everything_is_a_constant_classifier(dual, gene):
    problem = iris_problem(dual=dual)
    machine = problem.machine(np.full(problem.n_genes, gene))
    assert not machine.kept.any()
    assert np.ptp(machine.decide(IRIS)) == 0


def test_a_vote_that_cancels_the_bias_is_an_exact_tie():
    problem = GenomeProblem(IRIS[:100], SIGNS[:100], IRIS, SIGNS)
    for alpha in np.random.default_rng(0).uniform(0.1, 0.9, (20, 100)):
        assert not problem.machine(np.array([1, *[0] * 8, *alpha])).decide(IRIS).any()
