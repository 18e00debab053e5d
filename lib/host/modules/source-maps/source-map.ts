import { checkObject } from '../../../core/errors/validate';
import * as native from '../../../native/mappings';

export interface Payload {
  mappings?: string;
  sourceRoot?: string;
  sources?: string[];
  sourcesContent?: (string | null)[];
  names?: string[];
  sections?: { offset: { line: number; column: number }; map: Payload }[];
}

interface Origin {
  name?: string;
  fileName?: string;
  lineNumber?: number;
  columnNumber?: number;
}

function copy(payload: object): Payload {
  return Object.fromEntries(
    Object.entries(payload).map(([key, value]) => [key, Array.isArray(value) ? [...value] : value]),
  );
}

export class SourceMap {
  readonly #payload: Payload;
  readonly #lineLengths: number[] | undefined;
  readonly #mappings = native.create();
  readonly #sources: string[] = [];
  readonly #names: string[] = [];

  constructor(payload: unknown, { lineLengths }: { lineLengths?: number[] } = {}) {
    checkObject(payload, 'payload');
    this.#payload = copy(payload);
    this.#lineLengths = lineLengths && [...lineLengths];
    for (const { offset, map } of this.#payload.sections ?? [{ offset: { line: 0, column: 0 }, map: this.#payload }]) {
      const counts = { source: this.#sources.length, name: this.#names.length };
      native.addSection(this.#mappings, map.mappings ?? '', {
        ...offset,
        ...counts,
        originalLine: 0,
        originalColumn: 0,
      });
      for (const source of map.sources ?? []) this.#sources.push(source);
      for (const name of map.names ?? []) this.#names.push(name);
    }
  }

  get payload(): Payload {
    return copy(this.#payload);
  }

  get lineLengths(): number[] | undefined {
    return this.#lineLengths && [...this.#lineLengths];
  }

  /** Counts from 0. */
  findEntry(lineOffset: number, columnOffset: number) {
    const entry = native.find(this.#mappings, lineOffset | 0, columnOffset | 0);
    if (!entry) return {};
    const mapped = entry.source >= 0;
    return {
      generatedLine: entry.line,
      generatedColumn: entry.column,
      originalSource: this.#sources[entry.source] as string | undefined,
      originalLine: mapped ? entry.originalLine : undefined,
      originalColumn: mapped ? entry.originalColumn : undefined,
      name: this.#names[entry.name] as string | undefined,
    };
  }

  /** Counts from 1, as stack traces do. */
  findOrigin(lineNumber: number, columnNumber: number): Origin {
    const entry = this.findEntry(lineNumber - 1, columnNumber - 1);
    if (entry.originalLine === undefined || entry.originalColumn === undefined) return {};
    return {
      name: entry.name,
      fileName: entry.originalSource,
      lineNumber: entry.originalLine + lineNumber - entry.generatedLine,
      columnNumber: entry.originalColumn + columnNumber - entry.generatedColumn,
    };
  }
}
