/* Elements, hints and arrow keys. The report's text only ever becomes text nodes. */
/* exported make, cellAt, paint, withUnit, counted, explain, watchHints, hideHint, rove */
"use strict";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function make(tag, className, ...children) {
    const element = document.createElement(tag);
    if (className) {
        element.className = className;
    }
    element.append(...children);
    return element;
}

/**
 * @param {Row} row
 * @param {number} column
 * @returns {Cell}
 */
function cellAt(row, column) {
    const stored = row.cells[column];
    const cell = typeof stored === "string" ? {text: stored} : stored;
    /* As in the workbook; ~ is for terminals. */
    return /^~-?[\d,.]+( ±[\d.]+%?)?$/.test(cell.text) ? {...cell, text: cell.text.replace("~", "≈")} : cell;
}

/**
 * @param {HTMLElement} element
 * @param {Coloured} coloured
 */
function paint(element, coloured) {
    if (coloured.colour) {
        element.style.backgroundColor = coloured.colour;
        element.classList.toggle("dark", Boolean(coloured.dark));
    }
    return element;
}

/**
 * @param {string} text
 * @param {string} [unit]
 */
function withUnit(text, unit) {
    if (!unit || unit === "count" || unit === "ratio" || text === "n/a" || !text) {
        return text;
    }
    return text.replace(/(?= ±)|$/, () => unit.startsWith("%") ? "%" : ` ${unit}`);
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} [several]
 */
function counted(count, one, several = `${one}s`) {
    return `${count.toLocaleString("en")} ${count === 1 ? one : several}`;
}

/** @type {WeakMap<EventTarget, [string, string]>} */
const hints = new WeakMap();
const hint = document.createElement("div");

/**
 * Shows these words while the element has the pointer or the focus.
 * @param {HTMLElement} element
 * @param {string} title
 * @param {string} [meaning]
 */
function explain(element, title, meaning) {
    hints.set(element, [title, meaning || ""]);
    return element;
}

function hideHint() {
    hint.hidden = true;
}

/** @param {Event} event */
function showHint(event) {
    const target = event.composedPath().find(element => hints.has(element));
    const words = target && hints.get(target);
    if (!(target instanceof HTMLElement) || !words) {
        hideHint();
        return;
    }
    hint.replaceChildren(make("strong", "", words[0]), words[1]);
    hint.hidden = false;
    target.setAttribute("aria-describedby", hint.id);
    const box = target.getBoundingClientRect();
    const gap = 8;
    const middle = event instanceof MouseEvent ? event.clientX : box.left + box.width / 2;
    const room = document.documentElement.clientWidth - hint.offsetWidth - gap;
    const above = box.top - hint.offsetHeight - gap;
    hint.style.left = `${Math.max(gap, Math.min(room, middle - hint.offsetWidth / 2))}px`;
    hint.style.top = `${scrollY + (above > 0 ? above : box.bottom + gap)}px`;
}

function watchHints() {
    hint.id = "hint";
    hint.setAttribute("role", "tooltip");
    hideHint();
    document.body.append(hint);
    document.addEventListener("mouseover", showHint);
    document.addEventListener("focusin", showHint);
    document.addEventListener("focusout", hideHint);
    document.addEventListener("keydown", event => event.key === "Escape" && hideHint());
}

/**
 * Makes many elements one stop for Tab; the arrow keys move among them.
 * @param {HTMLElement[][]} lines
 * @param {boolean} upright Whether each line runs upwards, not to the right.
 */
function rove(lines, upright) {
    const filled = lines.filter(line => line.length);
    const all = filled.flat();
    let current = all[0];
    /** @type {Record<string, number[]>} Steps between lines, and along one. */
    const steps = upright
        ? {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1]}
        : {ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0]};
    filled.forEach((line, across) => line.forEach((element, along) => {
        element.tabIndex = element === current ? 0 : -1;
        element.addEventListener("focus", () => {
            current.tabIndex = -1;
            current = element;
            current.tabIndex = 0;
        });
        element.addEventListener("keydown", event => {
            const step = event.altKey ? undefined : steps[event.key];
            if (!step) {
                return;
            }
            const isList = filled.length === 1;
            const next = isList ? line : filled[across + step[0]] || line;
            const wanted = along + step[1] + (isList ? step[0] : 0);
            next[Math.max(0, Math.min(next.length - 1, wanted))].focus();
            event.preventDefault();
        });
    }));
}
