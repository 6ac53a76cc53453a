/* A wide table keeps its headings and its rows' names in view, and nothing that has the focus lies under them. */
/* exported pinColumns, reveal */
"use strict";

/**
 * Pins the column that names a row, and as many of the keys before it as leave most of the width free.
 * @param {Element} frame It must be in the page.
 */
function pinColumns(frame) {
    const lines = [...frame.querySelectorAll("tr")].filter(line => !line.matches(".sections, .gap"));
    const headings = [...lines[0]?.cells || []];
    const last = headings.findIndex(heading => heading.matches(".name"));
    const widths = headings.slice(0, last + 1).map(heading => heading.getBoundingClientRect().width);
    let first = last;
    for (let used = widths[last]; first > 0 && used + widths[first - 1] < 0.45 * frame.clientWidth; first--) {
        used += widths[first - 1];
    }
    let left = 0;
    widths.forEach((width, index) => {
        for (const line of lines) {
            line.cells[index].classList.toggle("pinned", index >= first);
            line.cells[index].style.left = index >= first ? `${left}px` : "";
        }
        left += index >= first ? width : 0;
    });
}

/**
 * Scrolls a table no further than it takes to show a cell clear of the pinned parts.
 * @param {Element} frame
 * @param {Element} cell
 */
function reveal(frame, cell) {
    const outer = frame.getBoundingClientRect();
    const box = cell.getBoundingClientRect();
    const pinned = [...frame.querySelectorAll("th.pinned")].reduce((sum, own) => sum + own.getBoundingClientRect().width, 0);
    const overlap = (/** @type {number} */ before, /** @type {number} */ after) => Math.min(before, Math.max(0, after));
    const left = outer.left + frame.clientLeft;
    const top = outer.top + frame.clientTop;
    if (!cell.matches(".pinned")) {
        frame.scrollLeft += Math.floor(overlap(box.left - left - pinned, box.right - left - frame.clientWidth));
    }
    if (cell.matches("td")) {
        const head = frame.querySelector("thead")?.offsetHeight ?? 0;
        frame.scrollTop += Math.floor(overlap(box.top - top - head, box.bottom - top - frame.clientHeight));
    }
}
