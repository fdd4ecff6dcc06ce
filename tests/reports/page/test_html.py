from multiprocessing import get_context

from cryptoenergy.reports.page import html
from cryptoenergy.reports.page.compose import compose
from tests.synthetic import matrix, write_run


def test_charts_drawn_by_other_processes_make_the_same_page(tmp_path, monkeypatch):
    chapters = compose([write_run(tmp_path, matrix(keys=(128, 256)))])
    html.write_page(chapters, tmp_path / "alone.html")
    pools = []
    # Windows and macOS start workers this way, which asks the most of what is sent to them.
    monkeypatch.setattr(html, "Pool", lambda *args: pools.append(args) or get_context("spawn").Pool(*args))
    monkeypatch.setattr(html, "_CHARTS_PER_WORKER", 1)
    monkeypatch.setattr(html.os, "cpu_count", lambda: 2)
    html.write_page(chapters, tmp_path / "shared.html")
    assert len(pools) == 1
    assert (tmp_path / "shared.html").read_bytes() == (tmp_path / "alone.html").read_bytes()
