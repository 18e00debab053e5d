// Makes rows from the flat arrays of values that native code returns.

import { compileFunction } from '../../native/script';
import { copyRow } from '../../native/sqlite-statement';

export type Row = Record<string, unknown>;
type Fill = (row: Row, values: unknown[], start: number) => void;

/** Compiling a function for a shape takes about as long as it saves on this many rows. */
const ROWS_BEFORE_COMPILING = 200;
const MOST_SHAPES = 500;
const shapes = new Map<string, RowShape>();

/** The columns of a result. Its rows share a hidden class, which makes them quick to fill and to read. */
export class RowShape {
  readonly width: number;
  readonly #names: string[];
  readonly #blank: object;
  #fill: Fill | undefined;
  #made = 0;

  /** Programs prepare the same statement again and again, so shapes outlast their statements. */
  static of(names: string[]): RowShape {
    const key = `${names.length} ${names.join('\0')}`;
    let shape = shapes.get(key);
    if (!shape) {
      if (shapes.size === MOST_SHAPES) shapes.clear();
      shape = new RowShape(names);
      shapes.set(key, shape);
    }
    return shape;
  }

  private constructor(names: string[]) {
    this.width = names.length;
    this.#names = names;
    // JSON.parse() lays the fields out inside the object. One that is built field by field soon becomes a hash table.
    const fields = names.map((name) => `${JSON.stringify(name)}:null`);
    this.#blank = Object.setPrototypeOf(JSON.parse(`{${fields.join()}}`), null);
  }

  row(values: unknown[], start: number): Row {
    const row = copyRow(this.#blank) as Row;
    if (this.#fill) {
      this.#fill(row, values, start);
    } else {
      for (let i = 0; i < this.width; i++) row[this.#names[i]] = values[start + i];
      if (++this.#made === ROWS_BEFORE_COMPILING) this.#fill = this.#compile();
    }
    return row;
  }

  #compile(): Fill {
    const body = this.#names.map((name, i) => `row[${JSON.stringify(name)}] = values[start + ${i}];`).join('\n');
    return compileFunction(body, { name: 'node:sqlite' }, ['row', 'values', 'start'], [], false).value;
  }
}
