"""The window opens on the speed that lasts, and not on a plateau before the last compilation."""

import pytest

from cryptoenergy import session
from cryptoenergy.results.samples import load_samples
from cryptoenergy.studies.cell import Cell
from cryptoenergy.studies.study import Study


@pytest.mark.parametrize("algorithm", ["AES/GCM/NoPadding", "AES/CTR/NoPadding"])
def test_a_byte_of_a_large_message_costs_about_what_one_of_a_small_message_does(algorithm, tmp_path):
    cells = tuple(Cell("SunJCE", algorithm, "decrypt", 128, size) for size in (1024, 2**20))
    run = session.measure(Study("sizes", cells, rounds=1), target="host", results=tmp_path)

    samples = load_samples([run]).set_index("size_bytes")["energy_j"]
    small, large = (samples[cell.size_bytes] / cell.size_bytes for cell in cells)
    # On the plateau the ratio is over 10. Past it, the ratio is under 1.
    assert large / small < 3
