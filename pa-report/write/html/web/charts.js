/* Charts of bars are made of elements, so that they fit any screen and take the focus. */
/* exported chartView, legendEntry, percent */
"use strict";

/** @param {number} part */
function percent(part) {
    return `${100 * part}%`;
}

/**
 * @param {Coloured & {meaning?: string}} series
 * @param {string} name
 * @param {...(Node | string)} more
 */
function legendEntry(series, name, ...more) {
    const entry = make("li", "", paint(make("span", "key", series.letter || ""), series), name, ...more);
    return explain(entry, name, series.meaning);
}

/**
 * @param {Bars} bars
 * @param {number} bar
 */
function barParts(bars, bar) {
    return bars.series.flatMap((series, index) => {
        const [low, high, value] = series.parts[bar];
        if (high <= low) {
            return [];
        }
        const words = `${bars.labels[bar]}: ${series.name} ${withUnit(value, bars.unit)}`;
        const lettered = high - low > 0.05 && bars.series.length > 1 && bars.labels.length <= 64
            && (bar === 0 || bars.labels.length <= 16);
        const part = paint(make("div", "part", lettered && series.letter || ""), series);
        const beside = bars.stacked ? 1 : bars.series.length;
        part.style.bottom = percent(low);
        part.style.height = percent(high - low);
        part.style.left = percent(index % beside / beside);
        part.style.width = percent(1 / beside);
        part.setAttribute("role", "img");
        part.setAttribute("aria-label", words);
        return [explain(part, words, series.meaning)];
    });
}

/** @param {Bars} bars */
function barsView(bars) {
    const mostLabels = 64;
    const count = bars.labels.length;
    const stride = Math.ceil(count / (mostLabels + 1));
    const longest = Math.max(...bars.labels.map(label => label.length));
    const parts = bars.labels.map((_, bar) => barParts(bars, bar));
    const area = make("div", "area");
    for (const [part, label] of bars.ticks) {
        const tick = make("div", "tick", make("span", "", label));
        tick.style.bottom = percent(part);
        area.append(tick);
    }
    area.append(...parts.map(own => make("div", "slot", make("div", "bar", ...own))));
    const labels = make("div", count > 8 && longest * count > 56 ? "labels turned" : "labels",
        ...bars.labels.map((label, bar) => make("div", "", make("span", "", bar % stride ? "" : label))));
    const plot = make("div", "plot", area, labels);
    plot.style.minWidth = `${Math.min(count, mostLabels) * 0.75}rem`;
    const entries = bars.series.map(series => legendEntry(series, series.name));
    if (bars.stacked) {
        entries.reverse();
    }
    rove(parts, true);
    rove([entries], false);
    return make("div", "bars",
        make("div", "axes", make("div", "axis", bars.valueAxis || ""), make("div", "scroll", plot),
            make("div", "axis below", bars.barAxis || "")),
        make("ul", "legend", ...entries));
}

/** @param {Chart} chart */
function chartView(chart) {
    const figure = make("figure", "card",
        make("figcaption", "", make("h3", "", chart.title), make("p", "quiet", chart.subtitle || "")));
    if (chart.bars) {
        figure.append(barsView(chart.bars));
    } else if (chart.picture) {
        const image = make("img", "");
        const frame = make("div", "scroll", image);
        image.src = chart.picture;
        image.alt = `${chart.title}. ${chart.subtitle || ""}`;
        frame.tabIndex = 0;
        figure.append(frame);
    }
    return figure;
}
