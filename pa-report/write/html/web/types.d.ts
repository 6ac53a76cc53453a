// The document as html_data.c writes it: a list of sheets. Empty and false members are left out.

interface Coloured {
    colour?: string;
    /** Text on that colour must be light. */
    dark?: boolean;
}

interface Cell extends Coloured {
    text: string;
    /** Only where the page draws it. */
    number?: number;
    mark?: string;
    breached?: boolean;
    limit?: string;
    depth?: number;
    /** Sheet, row and column. */
    link?: [number, number, number];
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
    details?: Block[];
}

interface Row {
    weight: "plain" | "subtotal" | "total" | "marked";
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
}

/** What the address's fragment asks for. Without a sheet, it is the explorer. */
interface Route {
    sheet?: number;
    region?: number;
    place?: number;
    row?: number;
    column?: number;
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
