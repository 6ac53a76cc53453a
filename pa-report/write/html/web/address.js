/* What a view shows is in the address's fragment, and where the reader was in it goes with the entry in the history. */
/* exported readAddress, amendAddress, linkTo, linkToCell, keepRegion, Positions */
"use strict";

/** @type {Route} What every link carries. */
const kept = {};

/** @param {number} region */
function keepRegion(region) {
    kept.region = region;
}

/** @returns {Route} */
function readAddress() {
    return Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].map(([key, value]) => [key, Number(value)]));
}

/** @param {Route} route */
function fragmentOf(route) {
    return `#${Object.entries(route).filter(pair => pair[1] !== undefined).map(pair => pair.join("=")).join("&")}`;
}

/**
 * Adds no step for Back.
 * @param {Route} change
 */
function amendAddress(change) {
    history.replaceState(history.state, "", fragmentOf({...readAddress(), ...change}));
}

/**
 * @param {Route} route
 * @param {...(Node | string)} children
 */
function linkTo(route, ...children) {
    const link = make("a", "", ...children);
    link.href = fragmentOf({...kept, ...route});
    return link;
}

/**
 * @param {Link} link
 * @param {...(Node | string)} children
 */
function linkToCell([sheet, row, column], ...children) {
    return linkTo({sheet, row, column}, ...children);
}

class Positions {
    /** @param {HTMLElement} main */
    constructor(main) {
        this.main = main;
        this.entry = "";
        /** @type {Record<string, Position>} */
        this.left = {};
        history.scrollRestoration = "manual";
        /* A browser may deny storage to a file. Then only a reload loses the place. */
        try {
            const storage = sessionStorage;
            this.left = JSON.parse(storage.getItem(location.pathname) || "{}");
            addEventListener("pagehide", () => {
                this.save();
                storage.setItem(location.pathname, JSON.stringify(this.left));
            });
        } catch (error) {
            console.debug(error);
        }
    }

    /** Of the view that is about to be replaced. */
    save() {
        this.left[this.entry] = {
            top: scrollY,
            frames: [...this.main.querySelectorAll(".scroll")].map(frame =>
                [frame.scrollLeft, frame.scrollTop, frame.querySelectorAll("tr").length]),
            link: [...this.main.querySelectorAll("a")].findIndex(link => link === document.activeElement),
        };
    }

    /** False if the reader has not been at this entry of the history before. */
    restore() {
        if (typeof history.state !== "string") {
            history.replaceState(`${Date.now()}.${Object.keys(this.left).length}`, "");
        }
        this.entry = history.state;
        const position = this.left[this.entry];
        if (!position) {
            return false;
        }
        const frames = [...this.main.querySelectorAll(".scroll")].slice(0, position.frames.length);
        frames.forEach((frame, index) => {
            const more = /** @type {HTMLElement | null} */ (frame.querySelector(".more"));
            while (more && !more.hidden && frame.querySelectorAll("tr").length < position.frames[index][2]) {
                more.click();
            }
        });
        this.main.querySelectorAll("a")[position.link]?.focus({preventScroll: true});
        frames.forEach((frame, index) => frame.scrollTo(position.frames[index][0], position.frames[index][1]));
        scrollTo(0, position.top);
        return true;
    }
}
