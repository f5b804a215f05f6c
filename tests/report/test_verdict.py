import pytest
from exprbench.report.evidence import honest_tests_within
from exprbench.report.gain import transfer_gain
from exprbench.report.verdict import decide

from report_examples import add_shuffles, simulated_run

APART = "Can the data tell them apart?"
HELP = "Did other studies help?"
PUBLISHED = {"method": "rl", "id": "paper", "protocol": "published"}


def on(n_datasets, **shifts):
    return {f"d{number}": dict(shifts) for number in range(n_datasets)}


def in_family(names, family="f"):
    return {name: {"family": family} for name in names}


def test_noise_has_no_leader(tmp_path):
    run = simulated_run(tmp_path, on(1, rl=0, svm=0, lda=0, rf=0, nb=0, plr=0), per_class=12)
    verdict = decide(run)
    assert run.fitted["auc"].max() > 0.6
    assert (verdict.headline, verdict.leader) == ("No signal was shown.", None)
    assert not any(method in verdict.text() for method in run.methods)


def test_a_method_that_passes_only_before_adjustment_is_not_named(tmp_path):
    run = simulated_run(tmp_path, on(1, svm=0, lda=0, rf=0))
    run.table("auc").loc[0, ["auc", "p_chance"]] = 0.75, 0.02
    assert decide(run).leader is None


def test_one_dataset_is_enough_for_a_winner(tmp_path):
    verdict = decide(simulated_run(tmp_path, on(1, lda=0, svm=5), per_class=40))
    assert verdict.headline == "There is a signal. The method svm is the best (AUC 1.00)."
    assert "svm is significantly better than lda." in verdict.findings[APART]


def test_one_dataset_and_one_method(tmp_path):
    verdict = decide(simulated_run(tmp_path, on(1, svm=6)))
    assert verdict.headline == "There is a signal. The method svm reaches AUC 1.00."
    assert list(verdict.findings) == ["Is there a signal?"]


def test_equal_methods_have_no_winner(tmp_path):
    assert "not shown to be the best" in decide(simulated_run(tmp_path, on(1, lda=2, svm=2))).headline


@pytest.mark.parametrize(
    ("n_datasets", "shared", "enough"), [(5, (), False), (6, (), True), (6, [("d0", "d1")], False)]
)
def test_pairs_need_six_independent_datasets(tmp_path, n_datasets, shared, enough):
    verdict = decide(simulated_run(tmp_path, on(n_datasets, lda=0, svm=4), shared=shared))
    assert verdict.datasets_first != enough
    assert ("is the best" in verdict.headline) == enough
    assert ("this run has 5" in verdict.findings[APART][0]) != enough
    assert (verdict.text().index("Each dataset") > verdict.text().index(APART)) == enough


@pytest.mark.parametrize(
    ("null_auc", "shuffles", "leader"), [(0.5, 20, "svm"), (0.5, 5, "svm"), (0.98, 20, None)]
)
def test_shuffled_labels_can_overrule_the_test_against_chance(tmp_path, null_auc, shuffles, leader):
    run = simulated_run(tmp_path, on(2, svm=1.8, lda=0), per_class=40)
    assert decide(run).leader == "svm"
    add_shuffles(run, null_auc, shuffles)
    verdict = decide(run)
    assert verdict.leader == leader
    assert set(verdict.datasets["signal"]) == {"yes" if leader else "no better than shuffled labels"}


def test_an_optimistic_method_never_leads(tmp_path):
    verdict = decide(simulated_run(tmp_path, on(2, paper=6, svm=0), methods=[PUBLISHED, "svm"]))
    assert verdict.headline == "No signal was shown."
    assert "Optimistic figures (2 of 4" in verdict.cautions[0]


def test_prefiltered_datasets_do_not_count(tmp_path):
    shifts = on(6, svm=6, lda=0) | {"plain": {"svm": 0, "lda": 3}}
    verdict = decide(simulated_run(tmp_path, shifts, specs={name: {"prefiltered": True} for name in on(6)}))
    assert verdict.leader == "lda"
    assert list(verdict.datasets["signal"]) == ["only optimistic figures"] * 6 + ["yes"]


def test_no_verdict_from_optimistic_figures_alone(tmp_path):
    verdict = decide(simulated_run(tmp_path, on(1, svm=6), protocol="published"))
    assert (verdict.headline, verdict.leader) == ("No verdict: every figure is optimistic.", None)


def test_running_only_on_the_easy_dataset_does_not_win(tmp_path):
    shifts = {"easy": {"svm": 6, "trl": 6}, "hard": {"svm": 1, "trl": "no source"}}
    run = simulated_run(tmp_path, shifts)
    verdict = decide(run)
    assert run.table("summary")["method"][0] == "trl"
    assert verdict.leader == "svm"
    assert "Not ranked, for lack of a figure on some datasets: trl." in verdict.text()
    assert verdict.cautions == ["No figure for trl on hard: no source."]


def test_each_family_gets_its_own_answer(tmp_path):
    shifts = on(3, svm=4, lda=1) | {"w1": {"svm": 0, "lda": 0}, "w2": {"svm": 0, "lda": 0}}
    specs = in_family(on(3), "strong") | in_family(["w1", "w2"], "weak")
    verdict = decide(simulated_run(tmp_path, shifts, specs=specs))
    assert verdict.headline.startswith("There is a signal in 3 of 5 datasets.")
    assert "In the family strong, svm leads" in verdict.text()
    assert "In the family weak, no signal was shown" in verdict.text()


def test_transfer_is_set_against_the_right_peer(tmp_path):
    shifts = on(8, rl=0, trl=2, svm=4, transfer=1, paper=9)
    methods = ["rl", "trl", "svm", "transfer", PUBLISHED]
    run = simulated_run(tmp_path, shifts, specs=in_family(shifts), methods=methods)
    gains, aucs = transfer_gain(run), run.fitted.set_index(["method", "dataset"])["auc"]
    assert dict(zip(gains["method"], gains["baseline"], strict=True)) == {"trl": "rl", "transfer": "svm"}
    assert list(gains["gain"][:8]) == pytest.approx(list(aucs["trl"] - aucs["rl"]))
    assert gains["gain"].between(gains["ci_low"], gains["ci_high"]).all()
    first, trl, transfer = decide(run).findings[HELP]
    assert first == "A gain was shown for trl."
    assert trl.startswith("trl against rl: better")
    assert transfer.startswith("transfer against svm (the best single-study method): worse")


def test_no_gain_is_claimed_without_sources_or_a_baseline(tmp_path):
    assert HELP not in decide(simulated_run(tmp_path / "alone", on(2, transfer=4, svm=0))).findings
    run = simulated_run(tmp_path / "family", on(2, trl=4, svm=0), specs=in_family(on(2)))
    assert decide(run).findings[HELP] == ["To measure the gain of trl, run rl beside it."]


def test_a_signal_that_may_be_the_batch_says_so_first(tmp_path):
    verdict = decide(simulated_run(tmp_path, on(1, svm=6), batch=lambda y: y.astype(str)))
    assert verdict.headline.startswith("There is a signal, but it may come from the batches.")
    assert "cannot be separated" in verdict.cautions[0]


def test_optimistic_pairs_do_not_soften_the_adjustment(tmp_path):
    def adjusted(folder, shifts, **config):
        run = simulated_run(tmp_path / folder, on(1, **shifts), **config)
        return honest_tests_within(run).set_index(["method_a", "method_b"])["p_bh"].to_dict()

    honest = {"svm": 1, "lda": 0, "rf": 0}
    mixed = adjusted("mixed", honest | {"paper": 9}, methods=[*honest, PUBLISHED])
    assert mixed == pytest.approx(adjusted("alone", honest))
