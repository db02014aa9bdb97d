import pandas as pd
import pytest
import statsmodels.formula.api as smf

import betahat as bh


def test_the_prediction_band_is_drawn_where_statsmodels_puts_it():
    data = bh.datasets.load("faithful")
    (axes,) = bh.plots.bands(data.duration, data.wait, level=0.8).axes
    grid, upper = axes.lines[2].get_data()
    peer = smf.ols("wait ~ duration", data).fit().get_prediction(pd.DataFrame({"duration": grid}))
    assert upper == pytest.approx(peer.conf_int(obs=True, alpha=0.2)[:, 1])
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("duration", "wait")


def test_a_line_needs_one_varying_predictor():
    with pytest.raises(bh.BetahatError, match="constant"):
        bh.plots.bands([2, 2, 2], [1, 2, 4])
    with pytest.raises(bh.BetahatError, match="one numeric predictor"):
        bh.plots.scatter([[1, 2], [3, 4]], [1, 2])


@pytest.mark.parametrize("line", [3, (1, 2, 3), (..., ...)])
def test_a_line_is_two_numbers(d, line):
    with pytest.raises(bh.BetahatError, match="'line'"):
        bh.plots.scatter(d.x, d.y, line=line)
