import pytest

from tests.networks import crowd
from visualiser.look import Look
from visualiser.maps import MAPS

# Labels are turned, so each is tested as the four corners that the browser gives it.
OVERLAPS = """() => {
    const boxes = [...document.querySelectorAll("text")].map((text) => {
        const { x, y, width, height } = text.getBBox(), matrix = text.getScreenCTM();
        const [top, bottom] = [y + height * 0.1, y + height * 0.9];
        const corners = [[x, top], [x + width, top], [x + width, bottom], [x, bottom]];
        return { name: text.textContent, corners: corners.map((c) => new DOMPoint(...c).matrixTransform(matrix)) };
    });
    const apart = (a, b) => a.some((p, n) => {
        const q = a[(n + 1) % 4];
        return b.every((c) => (q.x - p.x) * (c.y - p.y) - (q.y - p.y) * (c.x - p.x) <= 0);
    });
    const sheet = document.querySelector("svg").getBoundingClientRect();
    const outside = (c) => c.x < sheet.left || c.x > sheet.right || c.y < sheet.top || c.y > sheet.bottom;
    return boxes.flatMap((one, n) => [
        ...(one.corners.some(outside) ? [[one.name, "the edge"]] : []),
        ...boxes.slice(n + 1)
            .filter((other) => !apart(one.corners, other.corners) && !apart(other.corners, one.corners))
            .map((other) => [one.name, other.name]),
    ]);
}"""


@pytest.mark.parametrize("kind", MAPS)
@pytest.mark.parametrize(("core", "outside"), [(3, 2), (35, 150), (200, 100)])
def test_no_label_overlaps_another_or_leaves_the_sheet(page, kind, core, outside):
    page.set_content(MAPS[kind](crowd(core, outside), Look()))

    assert page.locator("text").count() > 8
    assert page.evaluate(OVERLAPS) == []
