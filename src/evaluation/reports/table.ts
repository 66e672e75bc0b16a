// One model for every table: the terminal, each export and the editor's page all draw this.

export type Interval = readonly [low: number, high: number];

export interface Quantity {
  value: number;
  /** Decimals to show. */
  digits: number;
  interval?: Interval | undefined;
  /** A difference, so a plus is shown too. */
  signed?: boolean;
  /** The best of its kind, in bold. */
  best?: boolean;
}

/** A string is text, whatever it looks like. Null is "does not apply". */
export type Cell = string | Quantity | null;

export interface Table {
  /** Chooses it on the command line, and names its file. */
  name: string;
  title: string;
  columns: string[];
  rows: Cell[][];
  /** How to read it. */
  notes: string[];
  /** What it was made from. Tables that are shown together list these once. */
  sources?: string[];
}

export const whole = (value: number): Quantity => ({ value, digits: 0 });

/** In percent; null when there is nothing to divide by. */
export const share = (part: number, all: number): Cell => (all > 0 ? { value: (100 * part) / all, digits: 1 } : null);

export const isQuantity = (cell: Cell | undefined): cell is Quantity => typeof cell === 'object' && cell !== null;

/** Never "-0.0". */
export const rounded = (value: number, digits: number) => Number(value.toFixed(digits)) + 0;

function spellNumber(value: number, digits: number, signed = false) {
  const shown = rounded(value, digits);
  return `${signed && shown > 0 ? '+' : ''}${shown.toFixed(digits)}`;
}

export const spellCell = (cell: Cell) =>
  isQuantity(cell) ? spellNumber(cell.value, cell.digits, cell.signed) : (cell ?? '–');

/** With a decimal less than its value, which is all that resampling can tell. Empty if there is none. */
export function spellInterval(cell: Cell) {
  if (!isQuantity(cell) || !cell.interval) return '';
  return `[${cell.interval.map((end) => spellNumber(end, Math.max(1, cell.digits - 1), cell.signed)).join(', ')}]`;
}

/** For each column, whether it holds numbers and so is set to the right. */
export const numericColumns = ({ columns, rows }: Table) =>
  columns.map((_, column) => rows.every((row) => typeof row[column] !== 'string'));

export const sourcesOf = (tables: readonly Table[]) => [...new Set(tables.flatMap(({ sources = [] }) => sources))];

/** Notes about intervals begin with this, so that they can go with them. */
export const IN_BRACKETS = 'In brackets';

export const withoutIntervals = (table: Table): Table => ({
  ...table,
  rows: table.rows.map((row) => row.map((cell) => (isQuantity(cell) ? { ...cell, interval: undefined } : cell))),
  notes: table.notes.filter((note) => !note.startsWith(IN_BRACKETS)),
});

export const hasInterval = (cell: Cell | undefined) => isQuantity(cell) && cell.interval !== undefined;

/** Without its note on intervals, if it has none. */
export const tidied = (table: Table) => (table.rows.flat().some(hasInterval) ? table : withoutIntervals(table));
