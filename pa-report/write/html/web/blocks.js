/* A sheet's blocks: text, tiles, findings, charts and short tables. */
/* exported blocksView */
"use strict";

/**
 * A range in the figure's own size would not fit beside it.
 * @param {Cell} cell
 */
function tileValue(cell) {
    const [text, range] = cell.text.split(" ±");
    const value = fillCell(make("dd", ""), {...cell, text});
    if (range) {
        (value.querySelector("a") || value).firstChild?.after(make("small", "", ` ±${range}`));
    }
    return value;
}

/** @param {Table} table */
function tilesView(table) {
    return make("dl", "tiles", ...table.columns.map((column, index) => explain(
        make("div", "card", make("dt", "quiet", column.heading), tileValue(cellAt(table.rows[0], index))),
        column.title, column.meaning)));
}

/**
 * @param {string} title
 * @param {Table} table
 */
function findingView(title, table) {
    return make("section", "card finding", make("h3", "", title), make("dl", "", ...table.rows.flatMap(row => {
        const [label, ...items] = row.cells.map((_, index) => cellAt(row, index));
        return [make("dt", "quiet", label.text),
            make("dd", "", ...items.filter(cell => cell.text).map(cell => fillCell(make("span", ""), cell)))];
    })));
}

/** @param {Block[]} blocks */
function blocksView(blocks) {
    return blocks.map(({kind, text = "", table, chart, flame}, index) => {
        if (flame) {
            return flameView(flame);
        }
        if (chart) {
            return chartView(chart);
        }
        if (!table) {
            return make(kind === "heading" ? "h2" : "p", kind, text);
        }
        if (kind === "table") {
            return tableView(table, table.rows, index + 1);
        }
        return kind === "tiles" ? tilesView(table) : findingView(text, table);
    });
}
