"""The numbers beside chapter 09's pictures."""

from betahat import explore


def test_the_diagonal_holds_one_plus_the_correlation(at):
    assert list(at(explore.turning_axis, angle=45).numbers.values()) == ["1.80", "0.20", "2.00"]


def test_units_matter_only_without_scaling(at):
    share = "First component's share"
    assert at(explore.scree_and_units).numbers[share] == "96.6%"
    assert at(explore.scree_and_units, factor=1000).numbers[share] == "100.0%"
    assert at(explore.scree_and_units, factor=1000, scale=True).numbers[share] == "62.0%"


def test_three_components_of_pls_find_a_signal_that_pcr_misses(at):
    shown = at(explore.quiet_signal, signal=7, n=300).numbers
    assert float(shown["PCR error, 3 components"]) > 0.9
    assert float(shown["PLS error, 3 components"]) < 0.25


def test_shuffled_octane_still_has_important_wavelengths(at):
    assert at(explore.spectrum_vip).numbers["Highest VIP"] == "1.98 at 1634 nm"
    assert (
        int(at(explore.spectrum_vip, shuffle=True).numbers["Wavelengths above 1"].split()[0]) > 50
    )
