/* A table, whose headings sort it. */
/* exported tableView, regionOf */
"use strict";

/**
 * @param {Table} table
 * @param {Row} row
 */
function regionOf(table, row) {
    return row.place?.region ?? (table.keys && table.columns[0].title === "Region" ? cellAt(row, 0).text : undefined);
}

class TableView {
    /**
     * @param {Table} table
     * @param {Row[]} rows
     * @param {number} number Among the view's tables. The sheet's own is 0.
     */
    constructor(table, rows, number) {
        this.table = table;
        this.rows = this.ordered = rows;
        this.isGrid = !number;
        this.sortKey = /** @type {const} */ (`sort${number}`);
        this.name = Math.max(0, table.keys - 1);
        this.isNarrow = matchMedia("(max-width: 44rem)").matches;
        this.code = this.isNarrow ? table.columns.findIndex(column => column.code) : -1;
        this.columns = this.chooseColumns();
        this.shown = 0;
        this.body = make("tbody", "");
        this.more = make("button", "more");
        this.headings = this.columns.map(index => this.headingView(index));
        const head = make("thead", "", make("tr", "", ...this.headings));
        if (table.columns.some(column => column.section)) {
            head.prepend(this.sectionsView());
        }
        rove([[...head.querySelectorAll("button")]], false);
        this.frame = make("div", this.isGrid ? "scroll card grid" : "scroll card", make("table", "", head, this.body), this.more);
        this.frame.tabIndex = 0;
        this.frame.addEventListener("focusin", ({target}) => {
            const cell = target instanceof Element && target.matches(":focus-visible") && target.closest("td, th");
            if (cell) {
                reveal(this.frame, cell);
            }
        });
        this.more.addEventListener("click", () => this.extend(this.shown));
        this.fill();
    }

    /**
     * A place's name says what the other keys do, and the picker names a grid's region. On a phone the name is
     * followed by a figure and any code; other keys, and long text that would push those off the screen, go last.
     */
    chooseColumns() {
        const {table, name, code} = this;
        const [row] = this.rows;
        const first = row?.place ? name : Number(this.isGrid && name > 0 && regionOf(table, row) !== undefined);
        const all = table.columns.map((_, index) => index).slice(first);
        const figure = all.find(index => index > name && table.columns[index].numeric);
        if (!this.isNarrow || figure === undefined) {
            return all;
        }
        const isShort = (/** @type {number} */ index) => this.rows.every(own => cellAt(own, index).text.length < 12);
        const leading = all.filter(index => index > name && index < figure && isShort(index));
        return [...new Set([name, ...leading, figure, code < 0 ? figure : code, ...all.filter(index => index > figure), ...all])];
    }

    /** @param {number} index */
    classOf(index) {
        const column = this.table.columns[index];
        return [column.numeric && "number", column.code && "code", column.strong && "strong", index === this.name && "name"]
            .filter(Boolean).join(" ");
    }

    sectionsView() {
        const {columns} = this.table;
        const line = make("tr", "sections");
        this.columns.forEach((index, place) => {
            if (place && columns[index].section === columns[this.columns[place - 1]].section) {
                line.cells[line.cells.length - 1].colSpan++;
            } else {
                line.append(make("th", "", make("span", "", columns[index].section || "")));
            }
        });
        return line;
    }

    /** @param {number} index */
    headingView(index) {
        const column = this.table.columns[index];
        const text = this.rows[0]?.place && index === this.name ? "Where" : column.heading;
        const sorts = this.rows.length > 1 && text;
        const label = make(sorts ? "button" : "span", "", text);
        const heading = make("th", this.classOf(index), column.meaning ? explain(label, column.title, column.meaning) : label);
        heading.scope = "col";
        heading.style.borderTopColor = column.colour || "";
        if (sorts) {
            label.addEventListener("click", () => {
                const old = readAddress()[this.sortKey];
                const own = index + 1;
                amendAddress({[this.sortKey]: old === own ? -own : old === -own ? undefined : own});
                this.frame.scrollTop = 0;
                this.fill();
            });
        }
        return heading;
    }

    /**
     * A number or a short word means little without its heading.
     * @param {Row} row
     * @param {number} index
     */
    keyWords(row, index) {
        const {text} = cellAt(row, index);
        return /^(\d+|.{1,3})$/.test(text) ? `${this.table.columns[index].title} ${text}` : text;
    }

    /**
     * @param {Row} row
     * @param {number} index
     */
    cellView(row, index) {
        const proseLength = 48;
        const cell = cellAt(row, index);
        const element = make("td", this.classOf(index));
        if (index === this.name) {
            /* Out of its order, a tree's indents would say what is not so. */
            const {depth, text} = this.ordered === this.rows ? cell : {depth: 0, text: cell.text.replace("↳ ", "")};
            const keys = this.columns.slice(1).filter(other => other < index && this.isNarrow && this.code < 0);
            element.append(row.place ? make("span", "", linkTo({place: row.place.id}, row.place.name))
                : fillCell(make("span", text.startsWith("↳") ? "callee" : ""), {...cell, depth: 0, text}));
            if (keys.length) {
                element.append(make("small", "quiet", keys.map(key => this.keyWords(row, key)).join(" · ")));
            }
            element.style.paddingLeft = depth ? `calc(0.6rem + ${depth} * min(1rem, 1.5vw))` : "";
            return element;
        }
        element.classList.toggle("prose", cell.text.length > proseLength && !this.table.columns[index].code);
        const text = index === this.code ? cell.text.replace(/^ +/, indent => indent.slice(0, indent.length / 4)) : cell.text;
        return fillCell(element, {...cell, text});
    }

    /**
     * A line across the table, such as the name of the file whose lines follow.
     * @param {string} text
     */
    gapView(text) {
        const cell = make("td", "", make("span", "", text));
        cell.colSpan = this.columns.length;
        return make("tr", "gap subtotal", cell);
    }

    /**
     * On a phone the row's sentence, such as a limit's reason, is off the screen, so it is repeated below.
     * @param {HTMLTableRowElement} line
     * @param {number} column
     */
    markTarget(line, column) {
        const sentence = this.isNarrow && line.querySelector(".prose")?.textContent;
        line.cells[Math.max(0, this.columns.indexOf(column))]?.classList.add("target");
        if (sentence) {
            line.after(this.gapView(sentence));
        }
    }

    /**
     * A long table comes in portions, since a browser is slow with very many cells.
     * @param {number} start Of the last portion.
     */
    extend(start) {
        const route = readAddress();
        const target = this.isGrid ? this.table.rows[route.row ?? -1] : undefined;
        const end = Math.min(this.ordered.length, start + Math.ceil(20000 / this.columns.length));
        for (; this.shown < end; this.shown++) {
            const row = this.ordered[this.shown];
            const line = isBlank(row) ? this.gapView(cellAt(this.ordered[this.shown + 1] || row, 0).text)
                : make("tr", row.weight, ...this.columns.map(index => this.cellView(row, index)));
            this.body.append(line);
            if (row === target) {
                this.markTarget(line, route.column ?? 0);
            }
        }
        this.more.textContent = `Show more of the ${this.ordered.length - this.shown} other rows`;
        this.more.hidden = this.shown === this.ordered.length;
        if (this.frame.isConnected) {
            pinColumns(this.frame);
        }
    }

    /** In the order that the address asks for. */
    fill() {
        const route = readAddress();
        const sort = route[this.sortKey] ?? 0;
        const column = this.columns.find(index => index + 1 === Math.abs(sort));
        this.ordered = column === undefined ? this.rows : sortedRows(this.table, this.rows, column, sort < 0);
        this.headings.forEach((heading, place) => {
            heading.removeAttribute("aria-sort");
            if (this.columns[place] === column) {
                const falls = Boolean(this.table.columns[column].numeric) === sort > 0;
                heading.setAttribute("aria-sort", falls ? "descending" : "ascending");
            }
        });
        this.body.replaceChildren(...this.code >= 0 && column === undefined ? [this.gapView(cellAt(this.rows[0], 0).text)] : []);
        this.shown = 0;
        this.extend(this.isGrid ? this.ordered.indexOf(this.table.rows[route.row ?? -1]) + 1 : 0);
    }
}

/**
 * @param {Table} table
 * @param {Row[]} rows
 * @param {number} number
 */
function tableView(table, rows, number) {
    return new TableView(table, rows, number).frame;
}
