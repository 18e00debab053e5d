import { getStringWidth, stripVTControlCharacters } from '../../core/util/string-width';

export interface Position {
  cols: number;
  rows: number;
}

/** Where the cursor is left once `text` has been written from the start of a row. */
export function positionAfter(text: string, columns: number, tabSize: number): Position {
  let rows = 0;
  let cells = 0;
  for (const character of stripVTControlCharacters(text)) {
    if (character === '\n') {
      rows += Math.max(1, Math.ceil(cells / columns));
      cells = 0;
    } else if (character === '\t') {
      cells += tabSize - (cells % tabSize);
    } else {
      const width = getStringWidth(character, false);
      // A wide character is not split between rows.
      if (width === 2 && (cells + 1) % columns === 0) cells++;
      cells += width;
    }
  }
  return { cols: cells % columns, rows: rows + Math.floor(cells / columns) };
}

/** Lays `items` out in columns. An empty item starts a new group. */
export function tabulate(items: string[], columns: number): string {
  const widths = items.map((item) => getStringWidth(item));
  const cellWidth = widths.reduce((widest, width) => Math.max(widest, width), 0) + 2;
  const perRow = Number.isFinite(columns) ? Math.max(1, Math.floor(columns / cellWidth)) : 1;
  let table = '\r\n';
  let inRow = 0;
  for (const [index, item] of items.entries()) {
    if (item === '' || inRow === perRow) {
      table += '\r\n';
      inRow = 0;
    } else if (inRow > 0) {
      table += ' '.repeat(cellWidth - widths[index - 1]);
    }
    table += item === '' ? '\r\n' : item;
    if (item !== '') inRow++;
  }
  return `${table}${inRow > 0 ? '\r\n' : ''}\r\n`;
}
