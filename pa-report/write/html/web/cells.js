/* A cell, with its link, its mark, and what it has to say of its limit. */
/* exported limits, fillCell, isBreach, limitWords, breachesView */
"use strict";

/** @type {Limit[]} Those of all sheets, which cells name by number. */
const limits = [];

/**
 * An outlier or a slow-down is pink too, but has no limit.
 * @param {Cell} cell
 */
function isBreach(cell) {
    return Boolean(cell.breached) && cell.limit !== undefined;
}

/**
 * Of a cell that is past its limit.
 * @param {Cell} cell
 * @returns {[string, string]}
 */
function limitWords(cell) {
    const {words, why = "", exemptions} = limits[cell.limit ?? 0];
    return cell.exemption ? [`It is ${words}, its limit, but is not pink`, exemptions[cell.exemption]]
        : [`Breaches its threshold: ${words}`, why];
}

/**
 * @param {HTMLElement} element
 * @param {Cell} cell
 */
function fillCell(element, cell) {
    const limit = limits[cell.limit ?? -1];
    const link = cell.link || limit?.link;
    /** @type {(Node | string)[]} */
    const content = [cell.text];
    if (cell.mark) {
        content.push(make("span", "mark", cell.mark));
        element.classList.add(cell.breached ? "breached" : "good");
    } else {
        paint(element, cell);
    }
    element.append(...link ? [linkToCell(link, ...content)] : content);
    if (limit) {
        explain(element, ...limitWords(cell));
        element.classList.toggle("exempt", Boolean(cell.exemption));
    }
    if (cell.depth) {
        element.style.paddingLeft = `${0.6 + cell.depth}rem`;
    }
    if (cell.text === "n/a") {
        element.classList.add("quiet");
    }
    return element;
}

/**
 * How many values in these rows of a sheet are breaches, with a link to the first of each figure.
 * @param {number} sheet
 * @param {Table} grid
 * @param {Row[]} rows
 */
function breachesView(sheet, grid, rows) {
    /** @type {Map<string, {name: string, link: Link, count: number}>} */
    const found = new Map();
    for (const row of rows) {
        row.cells.forEach((cell, column) => {
            if (typeof cell === "string" || !isBreach(cell)) {
                return;
            }
            const {meaning, title, section} = grid.columns[column];
            const name = meaning || row.place || !section ? title : cellAt(row, grid.keys - 1).text;
            const entry = found.get(name) || {name, link: [sheet, grid.rows.indexOf(row), column], count: 0};
            entry.count++;
            found.set(name, entry);
        });
    }
    const entries = [...found.values()];
    const count = entries.reduce((sum, entry) => sum + entry.count, 0);
    if (!count) {
        return rows[0].place ? [make("p", "breaches quiet", "No value in this table breaches a threshold.")] : [];
    }
    return [make("p", "breaches", make("b", "", `${counted(count, "value breaches", "values breach")} a threshold: `),
        ...entries.flatMap((entry, index) =>
            [linkToCell(entry.link, entry.name), ` (${entry.count})${index + 1 < entries.length ? ", " : "."}`]))];
}
