"""The report, as text and in headless Chromium."""

import shutil

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    program = next(filter(None, found), None)
    if program is None:
        pytest.skip("no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Open a report offline. Any script error, dialog or request fails the test."""
    page = browser.new_page(offline=True, viewport={"width": 375, "height": 700})
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda r: r.url.endswith("report.html") or problems.append(r.url))

    def visit(result):
        assert result.status == 0, result.error
        page.goto((result.out / "report.html").as_uri())
        return page

    yield visit
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.close()
    assert not problems


def column(page, place):
    return page.locator(f"#edge-table tbody td:nth-child({place})").all_inner_texts()


@pytest.fixture
def noise():
    values = np.random.default_rng(2).normal(size=(24, 80))
    return pd.DataFrame(values, [f"m{i}" for i in range(24)]).add_prefix("v")


def test_search_threshold_and_sorting(visit, run, frame):
    hostile = "</script><img src=x onerror=alert(1)>"
    result = run(frame.rename(columns={"ax": hostile}), estimator=None)
    table, page = result.table, visit(result)
    lines = page.locator("#graph line")
    assert lines.count() == len(table)
    assert hostile in page.locator("#graph circle title").all_text_contents()

    page.get_by_role("button", name="Weight").click()
    weights = [float(weight) for weight in column(page, 3)]
    assert weights == pytest.approx(table.weight.nlargest(len(weights)).tolist(), abs=1e-3)
    page.get_by_role("button", name="Weight").click()
    assert float(column(page, 3)[0]) == pytest.approx(table.weight.min(), abs=1e-3)

    page.locator("#threshold").fill("0.95")
    assert lines.count() == (table.probability.round(4) >= 0.95).sum() < len(table)
    page.locator("#reset").click()
    assert lines.count() == len(table)

    page.locator("#search").fill("ONERROR")
    assert page.locator("#graph circle.found").count() == 1
    assert len(column(page, 1)) == min(15, sum(hostile in edge for edge in result.edges))
    page.locator("#search").fill("nothing like it")
    assert "No analysed gene" in page.locator("#status").inner_text()

    degrees = pd.concat([table.source, table.target]).value_counts()
    page.locator("#hub-table button").first.click()
    assert page.locator("#search").input_value() == degrees.index[0]
    assert page.locator("#status").inner_text().startswith(f"{degrees.iloc[0]} edges")


@pytest.mark.parametrize("options", [("--options", "fdr=0.01"), ("--penalty", 0.99)])
def test_an_empty_network_is_explained_with_its_candidates(visit, run, noise, options):
    result = run(noise, *options, estimator="mb" if "--penalty" in options else None)
    page = visit(result)
    assert result.table.empty
    assert "valid result" in page.locator("#empty").inner_text()
    assert "not edges" in page.locator("#candidates caption").inner_text()
    best = set(page.locator("#candidates tbody td").all_inner_texts()[:2])
    assert best in [set(pair) for pair in noise.corr().abs().stack().nlargest(90).index]


def test_batches_are_shown_and_groups_pointed_out(visit, run, save, noise):
    assert 'class="note warning"' not in run(noise).report
    batch = np.arange(24) % 3
    table = noise + 2 * np.random.default_rng(0).normal(size=(3, 80))[batch]
    assert "3 distinct groups, of 8, 8, 8" in run(table).report
    assert "not adjusted for" in run(table.assign(batch=batch)).report
    page = visit(run(table, "--samples", save(pd.DataFrame({"batch": batch}, noise.index))))
    assert page.locator("#groups").count() == 0
    assert page.locator("svg.components path").count() == 2 * 24
    assert page.locator("#batches span").all_inner_texts() == ["batch 0", "batch 1", "batch 2"]
    share = (table.groupby(batch).transform("mean").var() / table.var()).mean()
    assert f"held {share:.0%}" in page.locator("#batch-share").inner_text()
