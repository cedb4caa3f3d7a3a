import pytest
from helpers import INPUTS, cli

from pyweka_ps import load_arff
from pyweka_ps.evaluation import plots


@pytest.fixture
def clean():
    return load_arff(INPUTS / "clean.arff")


def test_edges_go_as_the_cut_rises(clean):
    panels = plots.cooccurrence(clean, least=(1, 2, 4)).axes
    assert [len(panel.collections[0].get_segments()) for panel in panels] == [3, 1, 0]


def test_label_sets_are_cut_at_p(clean):
    kept, pruned = plots.label_sets(clean, p=1).axes[0].patches
    assert (kept.get_data().values.tolist(), pruned.get_data().values.tolist()) == (
        [2, 2, 2],
        [1, 1],
    )


def test_classes_and_rows_against_p(clean):
    classes, rows = plots.pruning(clean).axes
    assert list(classes.lines[0].get_ydata()) == [5, 3]
    assert [list(line.get_ydata()) for line in rows.lines] == [[8, 7], [8, 6]]


def test_the_chosen_threshold_is_near_the_peak(sample):
    accuracy, *_, chosen = plots.thresholds(sample).axes[0].lines
    at_chosen = accuracy.get_ydata()[abs(accuracy.get_xdata() - chosen.get_xdata()[0]).argmin()]
    assert at_chosen > max(accuracy.get_ydata()) - 0.03


@pytest.mark.parametrize(("ending", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_info_plot(ending, start, tmp_path):
    rows = "".join(f"{n % 2},{n // 2 % 2},{n % 4}\n" for n in range(40))
    (tmp_path / "d.csv").write_text("$\\bad{$,b,x\n" + rows)
    cli("info", tmp_path / "d.csv", "--labels", 2, "--plot", tmp_path / f"p.{ending}")
    assert (tmp_path / f"p.{ending}").read_bytes().startswith(start)
