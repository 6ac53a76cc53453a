// The document as html_data.c writes it: a list of sheets. Empty and false members are left out.

interface Coloured {
    colour?: string;
    /** Text on that colour must be light. */
    dark?: boolean;
    /** Tells it from others without colour. A band has the same in every chart. */
    letter?: string;
}

interface Cell extends Coloured {
    text: string;
    /** Only where the page draws it. */
    number?: number;
    mark?: string;
    breached?: boolean;
    /** The one that it is past, among those of all sheets. */
    limit?: number;
    /** Which of that limit's exemptions keeps it from being pink. */
    exemption?: number;
    depth?: number;
    link?: Link;
}

/** Sheet, row and column. */
type Link = [number, number, number];

interface Limit {
    /** Such as "above 25". */
    words: string;
    why?: string;
    link?: Link;
    exemptions: string[];
}

interface Column extends Coloured {
    heading: string;
    title: string;
    depth: number;
    unit?: string;
    section?: string;
    meaning?: string;
    node?: string;
    role?: "time" | "part" | "band" | "share";
    strong?: boolean;
    code?: boolean;
    numeric?: boolean;
}

interface Place {
    id: number;
    parent: number;
    kind: "job" | "group" | "process" | "thread";
    region: string;
    name: string;
    /** The busy time of its busiest thread. */
    busy?: Cell;
    /** By how much it ends before the others. */
    early?: number;
    slowest?: boolean;
    /** How many processes or threads it has, listed or not. */
    members?: number;
    details?: Block[];
}

interface Row {
    weight: "plain" | "subtotal" | "total" | "marked";
    /** Sorting keeps tiers apart. */
    tier?: number;
    place?: Place;
    cells: (Cell | string)[];
}

interface Table {
    keys: number;
    columns: Column[];
    rows: Row[];
}

interface Series extends Coloured {
    name: string;
    meaning?: string;
    /** For each bar: where it starts and ends, from 0 to 1, and its value. */
    parts: [number, number, string][];
}

interface Bars {
    labels: string[];
    ticks: [number, string][];
    series: Series[];
    valueAxis?: string;
    barAxis?: string;
    unit?: string;
    stacked?: boolean;
}

interface Chart {
    title: string;
    subtitle?: string;
    bars?: Bars;
    /** A data URL. */
    picture?: string;
}

interface Box {
    name: string;
    words: string;
    depth: number;
    /** Both from 0 to 1. */
    start: number;
    width: number;
    series?: number;
}

interface Flame {
    series: Omit<Series, "parts">[];
    boxes: Box[];
}

interface Block {
    kind: "lead" | "heading" | "text" | "warning" | "tiles" | "table" | "chart" | "finding" | "flame";
    text?: string;
    region?: string;
    table?: Table;
    chart?: Chart;
    flame?: Flame;
}

interface Sheet {
    name: string;
    title?: string;
    subtitle?: string;
    blocks: Block[];
    grid?: Table;
    /** Those that no earlier sheet's cell names. */
    limits: Limit[];
}

/** What the address's fragment asks for. Without a sheet, it is the explorer. */
interface Route {
    sheet?: number;
    region?: number;
    place?: number;
    row?: number;
    column?: number;
    /** The flame graph's chosen box. */
    box?: number;
    /** For the view's Nth table: its column from 1, which is negative if the order is reversed. */
    [sort: `sort${number}`]: number | undefined;
}

/** Where a reader left a view. */
interface Position {
    top: number;
    /** For each part that scrolls: how far to the right and down, and the rows that it showed. */
    frames: [number, number, number][];
    /** Which of the links had the focus, or -1. */
    link: number;
}

/** A place, with its row in each sheet that has one. */
interface Explored {
    place: Place;
    rows: Map<Sheet, Row>;
    children: Explored[];
    parent?: Explored;
}

interface Band {
    column: Column;
    number: number;
    words: string;
}
