/* One place at a time: a job, a process or a thread, with its bands, members, lines and figures. */
/* exported gatherPlaces, explorerView */
"use strict";

/** @param {Sheet[]} sheets */
function gatherPlaces(sheets) {
    /** @type {Map<number, Explored>} */
    const places = new Map();
    for (const sheet of sheets) {
        for (const row of sheet.grid?.rows || []) {
            if (row.place) {
                const known = places.get(row.place.id) || {place: row.place, rows: new Map(), children: []};
                known.rows.set(sheet, row);
                places.set(row.place.id, known);
            }
        }
    }
    for (const explored of places.values()) {
        const {parent, kind, region} = explored.place;
        /* A job of one process has no row, so that process stands for it. */
        explored.parent = places.get(parent) || (kind !== "group" ? undefined
            : [...places.values()].find(({place}) => place.kind === "process" && place.region === region));
        explored.parent?.children.push(explored);
    }
    return places;
}

/**
 * @param {Explored} explored
 * @param {Column["role"]} role
 * @returns {[Column[], Row] | undefined}
 */
function rowWith(explored, role) {
    for (const [sheet, row] of explored.rows) {
        if (sheet.grid?.columns.some(column => column.role === role)) {
            return [sheet.grid.columns, row];
        }
    }
    return undefined;
}

/**
 * @param {Column[]} columns
 * @param {Row} row
 * @param {number} index
 */
function shareOf(columns, row, index) {
    const share = columns.findIndex(column => column.role === "share" && column.node === columns[index].node);
    return share < 0 ? undefined : cellAt(row, share);
}

/**
 * The finest bands that it has figures for.
 * @param {Explored} explored
 * @returns {Band[]}
 */
function bandsOf(explored) {
    const [columns, row] = rowWith(explored, "band") || [[]];
    const present = columns.flatMap((column, index) => {
        const cell = row && cellAt(row, index);
        if (!row || column.role !== "band" || cell?.number === undefined) {
            return [];
        }
        const share = shareOf(columns, row, index);
        const words = withUnit(cell.text, column.unit) + (share ? `, ${withUnit(share.text, "%")}${share.mark || ""}` : "");
        return [{column, number: cell.number, words}];
    });
    return present.filter((band, index) => band.number > 0
        && !present[index + 1]?.column.node?.startsWith(`${band.column.node}.`));
}

/** @param {Explored} explored */
function timeOf(explored) {
    const [columns, row] = rowWith(explored, "time") || [[]];
    const index = columns.findIndex(column => column.role === "time");
    const cell = row ? cellAt(row, index) : {text: ""};
    const unit = columns[index]?.unit;
    return {number: cell.number || 0, unit, words: withUnit(cell.text, unit)};
}

/** @param {Explored} explored */
function breachCount(explored) {
    const headings = new Set();
    for (const [sheet, row] of explored.rows) {
        sheet.grid?.columns.forEach((column, index) => isBreach(cellAt(row, index)) && headings.add(column.heading));
    }
    return headings.size;
}

/**
 * @param {Band[]} bands
 * @param {number} longest The time that fills the strip.
 */
function stripParts(bands, longest) {
    return bands.filter(band => band.number > longest / 2000).map(({column, number, words}) => {
        const part = paint(make("div", "part", number > longest / 25 && column.letter || ""), column);
        part.style.width = percent(number / longest);
        part.setAttribute("role", "img");
        part.setAttribute("aria-label", `${column.title} ${words}`);
        return explain(part, `${column.title} ${words}`, column.meaning);
    });
}

/**
 * The bands that show in any of these places, in the order of their stack.
 * @param {Explored[]} places
 */
function visibleBands(places) {
    const seen = new Set(places.flatMap(explored => {
        const least = timeOf(explored).number / 2000;
        return bandsOf(explored).filter(band => band.number > least).map(band => band.column);
    }));
    return (rowWith(places[0], "band")?.[0] || []).filter(column => seen.has(column));
}

/** @param {Explored} explored */
function bandsView(explored) {
    const bands = bandsOf(explored);
    if (!bands.length) {
        return [];
    }
    const parts = stripParts(bands, bands.reduce((sum, band) => sum + band.number, 0));
    const entries = visibleBands([explored, ...explored.children]).map(column => legendEntry(column, column.title,
        make("span", "quiet", bands.find(band => band.column === column)?.words || "")));
    rove([parts], false);
    rove([entries], false);
    return [make("section", "card", make("h3", "", "Where the time went"),
        make("div", "strip own", ...parts), make("ul", "legend wide", ...entries))];
}

/**
 * Those that wait for one another all end together, so busy time ranks them, as in Load balance.
 * @param {Explored[]} members
 */
function rankingOf(members) {
    const isBusyKnown = members.some(({place}) => place.busy);
    const measure = (/** @type {Explored} */ member) =>
        isBusyKnown ? member.place.busy?.number ?? -1 : timeOf(member).number;
    const order = (/** @type {Explored} */ a, /** @type {Explored} */ b) =>
        (a.place.early || 0) - (b.place.early || 0) || measure(b) - measure(a);
    const ranked = [...members].sort((a, b) => order(a, b) || timeOf(b).number - timeOf(a).number);
    const slowest = isBusyKnown ? ranked.find(({place}) => place.slowest) : ranked[0];
    const busy = members[0].place.kind === "process"
        ? ". Of those that end together, that is the one whose busiest thread works longest"
        : ", by the time that it works and does not wait";
    return {
        ranked,
        slowest: order(ranked[0], ranked[ranked.length - 1]) < 0 ? slowest : undefined,
        words: `The slowest comes first${isBusyKnown ? busy : ""}.`,
    };
}

/**
 * @param {Explored} explored
 * @param {Place["kind"]} kind
 * @param {number} listed
 */
function unlistedNote({place}, kind, listed) {
    const all = kind === "group" ? 0 : place.members ?? 0;
    if (kind !== (place.kind === "job" ? "process" : "thread") || all <= listed) {
        return [];
    }
    const words = kind === "process"
        ? `${listed} of ${counted(all, "process", "processes")} are listed: the slowest, typical ones and outliers.`
        : `${listed} of its ${counted(all, "thread")} are listed.`;
    return [make("p", "note", `${words} The totals cover all; pa-report --process N reports on any one.`)];
}

/**
 * @param {string} title
 * @param {Explored} explored
 * @param {Place["kind"]} kind
 */
function membersView(title, explored, kind) {
    const members = explored.children.filter(({place}) => place.kind === kind);
    const note = unlistedNote(explored, kind, members.length);
    if (!members.length) {
        return note;
    }
    const {ranked, slowest, words} = rankingOf(members);
    const longest = Math.max(...members.map(member => timeOf(member).number));
    const lines = ranked.map(member => {
        const breaches = breachCount(member);
        const {id, name, busy} = member.place;
        const link = linkTo({place: id}, name);
        const parts = longest > 0 ? stripParts(bandsOf(member), longest) : [];
        const count = breaches ? make("span", "breached", `${breaches}!`) : make("span", "");
        explain(count, `${breaches} of its figures breach a threshold`);
        const line = make("li", "", make("span", "", link, ...member === slowest ? [" ", make("b", "badge", "slowest")] : []),
            make("div", "strip", ...parts),
            make("span", "number quiet", busy ? `busy ${withUnit(busy.text.replace("~", "≈"), timeOf(member).unit)}` : ""),
            make("span", "number", timeOf(member).words), count);
        line.addEventListener("dblclick", () => link.click());
        return {line, stops: [link, ...parts]};
    });
    rove(lines.map(({stops}) => stops), false);
    return [make("section", "card", make("h3", "", title), make("p", "quiet", members.length > 1 ? words : ""),
        ...note, make("ul", "members", ...lines.map(({line}) => line)))];
}

/**
 * A node and its share are one line.
 * @param {Table} table
 * @param {Row} row
 */
function figureLines(table, row) {
    const {columns} = table;
    return columns.flatMap((column, index) => {
        const cell = cellAt(row, index);
        const isPaired = column.role === "share"
            && columns.some(other => other.node === column.node && other !== column);
        if (index < table.keys || isPaired || !cell.text || cell.text === "n/a") {
            return [];
        }
        const share = column.role && column.node && column.role !== "share" && shareOf(columns, row, index);
        const name = make("span", column.strong ? "strong" : "", column.title);
        if (column.unit?.startsWith("% ")) {
            name.append(make("span", "quiet", ` (${column.unit.slice(2)})`));
        }
        name.style.paddingLeft = `${column.depth}rem`;
        const line = make("li", "", name,
            fillCell(make("span", "number"), {...cell, text: withUnit(cell.text, column.unit)}));
        if (share) {
            line.append(fillCell(make("span", "number share"), {...share, text: withUnit(share.text, "%")}));
        }
        const past = [cell, share].find(own => own && own.limit !== undefined);
        return [explain(line, column.title, `${column.meaning || ""} ${past ? limitWords(past).join(". ") : ""}`)];
    });
}

/** @param {Explored} explored */
function figuresView(explored) {
    return make("div", "figures", ...[...explored.rows].flatMap(([sheet, row]) => {
        const lines = sheet.grid ? figureLines(sheet.grid, row) : [];
        rove([lines], false);
        return lines.length ? [make("section", "card", make("h3", "", sheet.name), make("ul", "", ...lines))] : [];
    }));
}

/** @param {Explored} explored */
function trailView(explored) {
    const current = make("li", "", explored.place.name);
    const trail = make("ol", "", current);
    current.setAttribute("aria-current", "location");
    for (let above = explored.parent; above; above = above.parent) {
        trail.prepend(make("li", "", linkTo({place: above.place.id}, above.place.name)));
    }
    const nav = make("nav", "trail", trail);
    nav.setAttribute("aria-label", "From the job to this place");
    return nav;
}

/** @param {Explored} explored */
function explorerView(explored) {
    const time = timeOf(explored).words;
    return [
        ...explored.parent ? [trailView(explored)] : [],
        make("p", "lead", `Region ${explored.place.region}, ${explored.place.name}${time ? `: ${time}` : ""}`),
        ...bandsView(explored),
        ...membersView("Processes", explored, "process"),
        ...membersView("Threads", explored, "thread"),
        ...blocksView(explored.place.details || []),
        make("h2", "", "Figures"),
        make("p", "quiet", `${counted(breachCount(explored), "figure breaches", "figures breach")} a threshold.`),
        figuresView(explored),
        ...membersView("Core groups", explored, "group"),
    ];
}
