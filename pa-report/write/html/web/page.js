/* The frame of the page, and the view that the address asks for. */
"use strict";

/** @param {Sheet} sheet */
function regionsOf({grid, blocks}) {
    const names = [...grid?.rows.map(row => regionOf(grid, row)) || [], ...blocks.map(block => block.region)];
    return [...new Set(names)].flatMap(name => name ? [name] : []);
}

class Page {
    /** @param {Sheet[]} sheets */
    constructor(sheets) {
        this.sheets = sheets;
        this.title = document.title;
        this.places = gatherPlaces(sheets);
        this.regions = [...new Set(sheets.flatMap(regionsOf))];
        this.picker = make("select", "", ...this.regions.map(name => new Option(name)));
        this.tabs = make("nav", "tabs");
        this.main = make("main", "");
        this.positions = new Positions(this.main);
        limits.push(...sheets.flatMap(sheet => sheet.limits));
        this.main.tabIndex = -1;
        this.tabs.setAttribute("aria-label", "Views");
        this.picker.addEventListener("change", () => {
            const view = {...this.route(), place: undefined, row: undefined, column: undefined, box: undefined};
            location.hash = linkTo({...view, region: this.picker.selectedIndex}).hash;
        });
    }

    mount() {
        const [first] = this.sheets;
        const label = make("label", "", "Region ", this.picker);
        const skip = make("button", "skip", "Skip to the content");
        skip.addEventListener("click", () => this.main.focus());
        label.hidden = this.regions.length < 2;
        document.body.append(
            make("header", "", skip,
                make("div", "top", make("div", "", make("h1", "", first.title || ""),
                    make("p", "", first.subtitle || "")), label),
                this.tabs),
            this.main,
            make("footer", "quiet", make("span", "breached", "Boxed!"), " breaches a threshold, or is worse. "
                + "A dotted value is past its limit, and tells why that is no breach. "
                + "≈ marks an estimated, scaled or simulated value, and ± its error range. "
                + "Arrow keys move within a chart or a list. "
                + "Made by Cyclebook."));
        watchHints();
        addEventListener("resize", () => this.main.querySelectorAll(".scroll.card").forEach(pinColumns));
        addEventListener("popstate", () => {
            this.positions.save();
            this.show(document.activeElement !== this.picker);
        });
        this.show(false);
    }

    route() {
        const route = readAddress();
        const explores = this.places.size && route.sheet === undefined && ("region" in route || "place" in route);
        return explores || this.sheets[route.sheet ?? -1] ? route : {...route, sheet: 0};
    }

    /**
     * A link to a row or a place picks its region.
     * @param {Route} route
     */
    regionIndex(route) {
        const grid = this.sheets[route.sheet ?? -1]?.grid;
        const row = grid?.rows[route.row ?? -1];
        const name = this.places.get(route.place ?? -1)?.place.region ?? (grid && row && regionOf(grid, row));
        if (name) {
            return this.regions.indexOf(name);
        }
        return this.regions[route.region ?? -1] === undefined ? 0 : route.region ?? 0;
    }

    /** @param {Route} route */
    showTabs(route) {
        const tabs = this.sheets.map((sheet, index) => linkTo({sheet: index}, sheet.name));
        const explore = linkTo({}, "Explore");
        const current = tabs[route.sheet ?? -1] || explore;
        current.setAttribute("aria-current", "page");
        tabs.splice(1, 0, ...this.places.size ? [explore] : []);
        this.tabs.replaceChildren(...tabs);
        this.tabs.scrollLeft = current.offsetLeft - (this.tabs.clientWidth - current.offsetWidth) / 2;
    }

    /**
     * Says so where a sheet does not give what the picker asks for.
     * @param {Sheet} sheet
     * @param {string} region
     */
    regionNote(sheet, region) {
        const own = sheet.blocks.filter(block => block.region);
        const alone = `pa-report --region '${region}' reports on it alone.`;
        if (this.regions.length < 2 || own.some(block => block.region === region && block.chart)) {
            return "";
        }
        if (!regionsOf(sheet).length) {
            return "The choice of region does not change this view.";
        }
        if (own.some(block => block.region === region)) {
            return own.some(block => block.chart) ? `Region ${region} has no figures for a chart here.` : "";
        }
        if (own.length && sheet === this.sheets[0]) {
            return `Only the longest regions have a summary, and this is that of ${own[0].region}. `
                + `Explore has region ${region}, and ${alone}`;
        }
        return own.length ? `Region ${region} has no chart here: it lacks the figures, or is not among the longest. ${alone}` : "";
    }

    /**
     * @param {number} index
     * @param {string} region
     */
    sheetView(index, region) {
        const sheet = this.sheets[index];
        const {grid, blocks} = sheet;
        const note = this.regionNote(sheet, region);
        const shown = index || blocks.some(block => block.region === region) ? region : blocks[0]?.region;
        const rows = grid?.rows.filter(row => [undefined, "", region].includes(regionOf(grid, row))) || [];
        return [
            ...index ? [make("h2", "", sheet.title || sheet.name), make("p", "quiet", sheet.subtitle || "")] : [],
            ...note ? [make("p", "note", note)] : [],
            ...grid && rows.length ? breachesView(index, grid, rows) : [],
            ...blocksView(blocks.filter(block => !block.region || block.region === shown)),
            ...!grid ? [] : [rows.length ? tableView(grid, rows, 0) : make("p", "note", `This table has no rows for region ${region}.`)],
        ];
    }

    /**
     * @param {Route} route
     * @param {string} region
     */
    viewOf(route, region) {
        if (route.sheet !== undefined) {
            return {name: this.sheets[route.sheet].name, content: this.sheetView(route.sheet, region)};
        }
        const explored = this.places.get(route.place ?? -1)
            || [...this.places.values()].find(({place, parent}) => place.region === region && !parent);
        return explored ? {name: `Explore ${explored.place.name}`, content: explorerView(explored)}
            : {name: "Explore", content: [make("p", "note", "This region has no figures.")]};
    }

    /** @param {boolean} takesFocus */
    showTarget(takesFocus) {
        const cell = /** @type {HTMLElement | null} */ (this.main.querySelector("td.target"));
        const frame = cell?.closest(".scroll");
        scrollTo(0, 0);
        if (!cell || !frame) {
            return;
        }
        cell.tabIndex = -1;
        if (takesFocus) {
            cell.focus({preventScroll: true});
        }
        cell.scrollIntoView({block: "center"});
        frame.scrollLeft = 0;
        reveal(frame, cell);
    }

    /** @param {boolean} takesFocus */
    show(takesFocus) {
        const route = this.route();
        const region = this.regionIndex(route);
        keepRegion(region);
        const {name, content} = this.viewOf(route, this.regions[region]);
        const names = [name, ...this.regions.length > 1 ? [this.regions[region]] : [], this.title];
        document.title = route.sheet === 0 && !region ? this.title : names.join(" · ");
        this.picker.selectedIndex = region;
        this.showTabs(route);
        this.main.replaceChildren(...content);
        this.main.querySelectorAll(".scroll.card").forEach(pinColumns);
        if (takesFocus) {
            this.main.focus({preventScroll: true});
        }
        if (!this.positions.restore()) {
            this.showTarget(takesFocus);
        }
        hideHint();
    }
}

document.addEventListener("DOMContentLoaded", () => {
    new Page(JSON.parse(document.getElementById("report")?.textContent || "[]")).mount();
});
