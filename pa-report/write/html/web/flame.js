/* A flame graph, with callers above their callees. Choosing a box widens it to the whole. */
/* exported flameView */
"use strict";

/**
 * @param {Flame} flame
 * @param {Box} box
 */
function boxView(flame, box) {
    const series = flame.series[box.series ?? -1];
    const letter = series ? [make("b", "", series.letter || "")] : [];
    const element = paint(make("button", "box", make("span", "", box.name), ...letter), series || {});
    element.setAttribute("aria-label", `${box.name}: ${box.words}`);
    return explain(element, box.name, box.words);
}

/**
 * @param {Flame} flame
 * @param {HTMLElement} area
 * @param {Box} chosen
 */
function drawFlame(flame, area, chosen) {
    const leastWidth = 0.002;
    /** @type {HTMLElement[][]} */
    const lines = [];
    /** @type {HTMLElement | undefined} */
    let chosenElement;
    for (const box of flame.boxes) {
        const left = Math.max(0, (box.start - chosen.start) / chosen.width);
        const width = Math.min(1, (box.start + box.width - chosen.start) / chosen.width) - left;
        if (width < leastWidth) {
            continue;
        }
        const element = boxView(flame, box);
        element.style.left = percent(left);
        element.style.width = percent(width);
        element.classList.toggle("narrow", width < 0.05);
        element.addEventListener("click", () => {
            amendAddress({box: flame.boxes.indexOf(box) || undefined});
            drawFlame(flame, area, box)?.focus();
        });
        lines[box.depth] = lines[box.depth] || [];
        lines[box.depth].push(element);
        chosenElement = box === chosen ? element : chosenElement;
    }
    area.replaceChildren(...lines.flatMap(line => [make("div", "level", ...line)]));
    rove(lines, false);
    return chosenElement;
}

/** @param {Flame} flame */
function flameView(flame) {
    const area = make("div", "flame");
    const entries = flame.series.flatMap((series, index) =>
        flame.boxes.some(box => box.series === index)
            ? [legendEntry(series, series.name)] : []);
    drawFlame(flame, area, flame.boxes[readAddress().box ?? 0] || flame.boxes[0]);
    rove([entries], false);
    return make("figure", "card",
        make("figcaption", "", make("h3", "", "Flame graph"),
            make("p", "quiet", "Each function lies under its caller, is as wide as its time, and has the colour of "
                + "its largest band. Click one to widen it, and the top one to go back.")),
        area, make("ul", "legend wide", ...entries));
}
