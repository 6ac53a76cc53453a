/* The frame of the page. The address's fragment says what is in it, so Back and bookmarks work. */
"use strict";

/**
 * @param {Table} table
 * @param {Row} row
 */
function regionOf(table, row) {
    return table.keys && table.columns[0].title === "Region" ? cellAt(row, 0).text : undefined;
}

class Page {
    /** @param {Sheet[]} sheets */
    constructor(sheets) {
        this.sheets = sheets;
        this.places = gatherPlaces(sheets);
        const names = sheets.flatMap(({grid}) => grid ? grid.rows.map(row => regionOf(grid, row) || "") : []);
        this.regions = [...new Set(names)].filter(Boolean);
        this.picker = make("select", "", ...this.regions.map(name => new Option(name)));
        this.tabs = make("nav", "tabs");
        this.main = make("main", "");
        this.main.tabIndex = -1;
        this.tabs.setAttribute("aria-label", "Views");
        this.picker.addEventListener("change", () => this.pickRegion());
    }

    mount() {
        const [first] = this.sheets;
        const label = make("label", "", "Region ", this.picker);
        const skip = make("button", "skip", "Skip to the content");
        skip.addEventListener("click", () => this.main.focus());
        label.hidden = !this.regions.length;
        document.body.append(
            make("header", "", skip,
                make("div", "top", make("div", "", make("h1", "", first.title || ""),
                    make("p", "", first.subtitle || "")), label),
                this.tabs),
            this.main,
            make("footer", "quiet", make("span", "breached", "Boxed!"), " breaches a threshold, or is worse. "
                + "≈ marks an estimated, scaled or simulated value, and ± its error range. "
                + "Arrow keys move within a chart or a list. "
                + "Made by Cyclebook."));
        watchHints();
        addEventListener("hashchange", () => {
            this.show();
            if (document.activeElement !== this.picker) {
                (this.main.querySelector("td.target") ? this.targetCell() : this.main).focus({preventScroll: true});
            }
        });
        this.show();
    }

    targetCell() {
        const cell = /** @type {HTMLElement} */ (this.main.querySelector("td.target"));
        cell.tabIndex = -1;
        return cell;
    }

    /** @returns {Route} */
    route() {
        const pairs = [...new URLSearchParams(location.hash.slice(1))].map(([key, value]) => [key, Number(value)]);
        const route = Object.fromEntries(pairs);
        const explores = this.places.size && route.sheet === undefined && ("region" in route || "place" in route);
        return explores || this.sheets[route.sheet] ? route : {region: route.region, sheet: 0};
    }

    /** A sheet that is not divided by region gives way to one that is. */
    pickRegion() {
        const isDivided = (/** @type {Sheet | undefined} */ sheet) =>
            Boolean(sheet?.grid && regionOf(sheet.grid, sheet.grid.rows[0]));
        const {sheet = -1} = this.route();
        const region = this.picker.selectedIndex;
        const stays = isDivided(this.sheets[sheet]) || this.sheets[sheet]?.blocks.some(block => block.flame);
        const route = stays || !this.places.size
            ? {sheet: stays ? sheet : this.sheets.findIndex(isDivided), region} : {region};
        location.hash = linkTo(route).hash;
    }

    /** @param {Route} route */
    regionIndex(route) {
        const grid = this.sheets[route.sheet ?? -1]?.grid;
        const row = grid?.rows[route.row ?? -1];
        const name = this.places.get(route.place ?? -1)?.place.region ?? (grid && row && regionOf(grid, row));
        if (name !== undefined) {
            return this.regions.indexOf(name);
        }
        return this.regions[route.region ?? -1] === undefined ? 0 : route.region ?? 0;
    }

    /**
     * @param {Route} route
     * @param {number} region
     */
    showTabs(route, region) {
        /* The first sheet is about the first region. */
        const tabs = this.sheets.map((sheet, index) => linkTo({sheet: index, region: index && region}, sheet.name));
        const explore = linkTo({region}, "Explore");
        const current = tabs[route.sheet ?? -1] || explore;
        current.setAttribute("aria-current", "page");
        tabs.splice(1, 0, ...this.places.size ? [explore] : []);
        this.tabs.replaceChildren(...tabs);
        this.tabs.scrollLeft = current.offsetLeft - (this.tabs.clientWidth - current.offsetWidth) / 2;
    }

    /**
     * @param {Route} route
     * @param {string} region
     */
    contentOf(route, region) {
        const sheet = this.sheets[route.sheet ?? -1];
        if (!sheet) {
            const explored = this.places.get(route.place ?? -1)
                || [...this.places.values()].find(({place, parent}) => place.region === region && !parent);
            return explored ? explorerView(explored) : [make("p", "", "This region has no figures.")];
        }
        const {grid} = sheet;
        const content = blocksView(sheet.blocks.filter(block => !block.region || block.region === region));
        if (route.sheet) {
            content.unshift(make("h2", "", sheet.title || sheet.name), make("p", "quiet", sheet.subtitle || ""));
        }
        if (grid) {
            const rows = grid.rows.filter(row => [undefined, "", region].includes(regionOf(grid, row)));
            content.push(rows.length ? tableView(grid, rows, route)
                : make("p", "", `This table has no rows for region ${region}.`));
        }
        return content;
    }

    show() {
        const route = this.route();
        const region = this.regionIndex(route);
        hideHint();
        this.picker.selectedIndex = region;
        this.showTabs(route, region);
        this.main.replaceChildren(...this.contentOf(route, this.regions[region]));
        scrollTo(0, 0);
        this.main.querySelector("td.target")?.scrollIntoView({block: "center", inline: "center"});
    }
}

document.addEventListener("DOMContentLoaded", () => {
    new Page(JSON.parse(document.getElementById("report")?.textContent || "[]")).mount();
});
