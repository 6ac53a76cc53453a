/* Cells, tables and the other blocks of a sheet. */
/* exported fillCell, tableView, blocksView */
"use strict";

/**
 * @param {HTMLElement} element
 * @param {Cell} cell
 */
function fillCell(element, cell) {
    const link = cell.link && {sheet: cell.link[0], row: cell.link[1], column: cell.link[2]};
    element.append(link ? linkTo(link, cell.text) : cell.text);
    if (cell.mark) {
        element.append(make("span", "mark", cell.mark));
        element.classList.add(cell.breached ? "breached" : "good");
    } else {
        paint(element, cell);
    }
    if (cell.limit) {
        explain(element, `Breaches its threshold: ${cell.limit}`);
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
 * @param {Table} table
 * @param {number} index
 */
function columnClass(table, index) {
    const column = table.columns[index];
    return [column.numeric && "number", column.code && "code", column.strong && "strong",
        index === table.keys - 1 && "name"].filter(Boolean).join(" ");
}

/**
 * A place's name, in the last key column, says what the others do.
 * @param {Table} table
 * @param {number} index
 */
function isImplied(table, index) {
    return Boolean(table.rows[0]?.place) && index < table.keys - 1;
}

/**
 * @param {Table} table
 * @param {Row} row
 */
function rowView(table, row) {
    const proseLength = 48;
    return make("tr", row.weight, ...table.columns.map((column, index) => {
        const cell = cellAt(row, index);
        const element = make("td", columnClass(table, index));
        if (cell.text.length > proseLength && !column.code) {
            element.classList.add("prose");
        }
        element.hidden = isImplied(table, index);
        if (row.place && index === table.keys - 1) {
            element.append(linkTo({place: row.place.id}, row.place.name));
            return element;
        }
        return fillCell(element, cell);
    }));
}

/** @param {Table} table */
function sectionsView(table) {
    const line = make("tr", "sections");
    table.columns.forEach((column, index) => {
        if (isImplied(table, index)) {
            return;
        }
        if (line.cells.length && column.section === table.columns[index - 1].section) {
            line.cells[line.cells.length - 1].colSpan++;
        } else {
            line.append(make("th", "", make("span", "", column.section || "")));
        }
    });
    return line;
}

/**
 * Highest first, unless `sign` is -1; rows without a number come last.
 * @param {Row[]} rows
 * @param {number} column
 * @param {number} sign
 */
function sortedRows(rows, column, sign) {
    const keyed = rows.map(row => ({row, key: parseFloat(cellAt(row, column).text.replace(/[≈,]/g, ""))}));
    return keyed.sort((a, b) => Number(isNaN(a.key)) - Number(isNaN(b.key)) || sign * (b.key - a.key) || 0)
        .map(entry => entry.row);
}

/**
 * @param {Table} table
 * @param {number} index
 * @param {(sign: number) => void} [sort]
 */
function headingView(table, index, sort) {
    const column = table.columns[index];
    const heading = make("th", columnClass(table, index));
    const namesPlace = table.rows[0]?.place && index === table.keys - 1;
    const label = make(sort ? "button" : "span", "", namesPlace ? "Where" : column.heading);
    heading.hidden = isImplied(table, index);
    heading.scope = "col";
    heading.append(column.meaning ? explain(label, column.title, column.meaning) : label);
    heading.style.borderTopColor = column.colour || "";
    label.addEventListener("click", () => {
        if (!sort) {
            return;
        }
        const old = heading.getAttribute("aria-sort");
        heading.parentElement?.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
        if (old !== "ascending") {
            heading.setAttribute("aria-sort", old ? "ascending" : "descending");
        }
        sort(old === "ascending" ? 0 : old ? -1 : 1);
    });
    return heading;
}

/**
 * A long table comes in portions, since a browser is slow with very many cells.
 * @param {Table} table
 * @param {Row[]} rows
 * @param {Route} [route] Given for a sheet's own table, which can be sorted.
 */
function tableView(table, rows, route) {
    const portion = Math.ceil(20000 / table.columns.length);
    const target = route?.row === undefined ? -1 : rows.indexOf(table.rows[route.row]);
    const body = make("tbody", "");
    const more = make("button", "more");
    let ordered = rows;
    const extend = (/** @type {number} */ end) => {
        body.append(...ordered.slice(body.rows.length, end).map(row => rowView(table, row)));
        more.textContent = `Show more of the ${rows.length - body.rows.length} other rows`;
        more.hidden = body.rows.length === rows.length;
    };
    const sorter = (/** @type {number} */ column) => (/** @type {number} */ sign) => {
        ordered = sign ? sortedRows(rows, column, sign) : rows;
        body.replaceChildren();
        extend(portion);
    };
    const headings = table.columns.map((column, index) =>
        headingView(table, index, route && column.numeric ? sorter(index) : undefined));
    const head = make("thead", "", make("tr", "", ...headings));
    if (table.columns.some(column => column.section)) {
        head.prepend(sectionsView(table));
    }
    rove([[...head.querySelectorAll("button")]], false);
    more.addEventListener("click", () => extend(body.rows.length + portion));
    extend(target + 1 + portion);
    body.rows[target]?.cells[route?.column || 0]?.classList.add("target");
    const frame = make("div", route ? "scroll card grid" : "scroll card", make("table", "", head, body), more);
    frame.tabIndex = 0;
    return frame;
}

/** @param {Table} table */
function tilesView(table) {
    return make("dl", "tiles", ...table.columns.map((column, index) => explain(
        make("div", "card", make("dt", "quiet", column.heading),
            fillCell(make("dd", ""), cellAt(table.rows[0], index))),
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
    return blocks.map(({kind, text = "", table, chart, flame}) => {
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
            return tableView(table, table.rows);
        }
        return kind === "tiles" ? tilesView(table) : findingView(text, table);
    });
}
