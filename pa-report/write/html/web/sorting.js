/* The order of a table's rows. Totals stay apart from what they add up. */
/* exported sortedRows, isBlank */
"use strict";

/** @param {Row} row */
function isBlank(row) {
    return row.cells.every(cell => cell === "");
}

/**
 * @param {Row[]} rows
 * @returns {(row: Row) => number}
 */
function tiersOf(rows) {
    const hasTotal = rows.some(row => row.weight === "total");
    const totalTier = rows[rows.length - 1].weight === "total" && rows[0].weight !== "total" ? 3 : 0;
    return ({tier, place, weight}) => {
        if (tier !== undefined || place) {
            return tier ?? ["job", "group", "process", "thread"].indexOf(place?.kind || "");
        }
        return weight === "total" ? totalTier : hasTotal && weight === "subtotal" ? 1 : 2;
    };
}

/**
 * Numbers from the highest and words from A, unless reversed. Rows with neither come last.
 * @param {Table} table
 * @param {Row[]} rows
 * @param {number} column
 * @param {boolean} reversed
 */
function sortedRows(table, rows, column, reversed) {
    const {compare} = new Intl.Collator("en", {numeric: true});
    const tierOf = tiersOf(rows);
    const {numeric} = table.columns[column];
    const keyed = rows.filter(row => !isBlank(row)).map(row => {
        const text = row.place && column === table.keys - 1 ? row.place.name : cellAt(row, column).text;
        const number = numeric ? -parseFloat(text.replace(/[≈,]/g, "")) : /^0x[\da-f]+\b/.test(text) ? parseInt(text) : NaN;
        return {row, tier: tierOf(row), number, text: text.replace(/^[↳\s]+/, ""),
            lacks: Number(numeric ? isNaN(number) : !text)};
    });
    keyed.sort((a, b) => a.tier - b.tier || a.lacks - b.lacks
        || (reversed ? -1 : 1) * (isNaN(a.number - b.number) ? compare(a.text, b.text) : a.number - b.number));
    return keyed.map(entry => entry.row);
}
