// Puts printed members between their brackets: on one line, one a line, or in columns.

import { getStringWidth } from '../string-width';
import { unpaint } from './colors';
import type { Printer } from './printer';
import type { Shape } from './shapes';

const FEWEST_FOR_COLUMNS = 7;
const MOST_COLUMNS = 15;
const SEPARATOR = ', ';
// Room left on a line for the key that precedes the object.
const KEY_ALLOWANCE = 10;
// How much taller than wide a character is.
const ASPECT_RATIO = 2.5;

export function visibleWidth(printer: Printer, text: string): number {
  return getStringWidth(text, printer.settings.colors);
}

// Faster than join() for a few short strings, and flattens nothing.
function joined(parts: string[], separator: string): string {
  let text = parts[0] ?? '';
  for (let i = 1; i < parts.length; i++) text += separator + parts[i];
  return text;
}

function fits(printer: Printer, members: string[], taken: number): boolean {
  const { colors, breakLength } = printer.settings;
  let length = taken + members.length;
  if (length + members.length > breakLength) return false;
  for (const member of members) length += (colors ? unpaint(member) : member).length;
  return length <= breakLength;
}

// Aims at a square block. Short items, and items of uneven width, get more columns.
function columnCount(printer: Printer, widths: number[], memberCount: number): number {
  let cell = 0;
  let total = 0;
  for (const width of widths) {
    cell = Math.max(cell, width + SEPARATOR.length);
    total += width + SEPARATOR.length;
  }
  const room = printer.settings.breakLength - printer.indent;
  const oneItemDominates = total <= 5 * cell && cell > 8;
  if (oneItemDominates) return 1;
  const unevenness = Math.sqrt(cell - total / memberCount);
  const weight = Math.max(cell - 3 - unevenness, 1);
  const square = Math.round(Math.sqrt((ASPECT_RATIO * widths.length) / weight));
  return Math.min(square, Math.floor(room / cell), 4 * (printer.settings.compact as number), MOST_COLUMNS);
}

function inColumns(printer: Printer, list: unknown[], members: string[]): string[] {
  // The note on omitted items keeps a row to itself.
  const hasNote = members.length > (printer.settings.maxArrayLength ?? Infinity);
  const cells = hasNote ? members.slice(0, -1) : members;
  const widths: number[] = [];
  for (const cell of cells) {
    const width = visibleWidth(printer, cell);
    const threeFit = 3 * (width + SEPARATOR.length) < printer.settings.breakLength - printer.indent;
    if (!threeFit) return members;
    widths.push(width);
  }
  const columns = columnCount(printer, widths, members.length);
  if (columns <= 1) return members;

  const columnWidths = new Array<number>(columns).fill(0);
  for (let i = 0; i < cells.length; i++) columnWidths[i % columns] = Math.max(columnWidths[i % columns], widths[i]);
  const alignRight = members.every((_, i) => typeof list[i] === 'number' || typeof list[i] === 'bigint');
  const rows: string[] = [];
  let row = '';
  for (let i = 0; i < cells.length; i++) {
    const padding = ' '.repeat(columnWidths[i % columns] - widths[i]);
    row += alignRight ? padding + cells[i] : cells[i];
    if ((i + 1) % columns === 0 || i === cells.length - 1) {
      rows.push(row);
      row = '';
    } else {
      row += alignRight ? SEPARATOR : SEPARATOR + padding;
    }
  }
  if (hasNote) rows.push(members[cells.length]);
  return rows;
}

// `compact: true`: the label goes inside the brackets, which share lines with the members.
function arrangeTightly(printer: Printer, { label, open, close }: Shape, members: string[]): string {
  const start = label ? `${open} ${label}` : open;
  const line = `${start} ${joined(members, SEPARATOR)} ${close}`;
  if (fits(printer, members, 0) && !line.includes('\n')) return line;
  const newline = printer.newline(2);
  return `${start}${start.length === 1 ? ' ' : newline}${joined(members, `,${newline}`)} ${close}`;
}

/** `innerLevels` is how deep the last member nests. */
export function arrange(printer: Printer, shape: Shape, members: string[], innerLevels = 0): string {
  const { compact } = printer.settings;
  if (compact === true) return arrangeTightly(printer, shape, members);
  const { label, open, close } = shape;
  const start = label ? `${label} ${open}` : open;
  let lines = members;
  if (typeof compact === 'number' && compact >= 1) {
    if (shape.isList && members.length >= FEWEST_FOR_COLUMNS)
      lines = inColumns(printer, shape.value as unknown[], members);
    const taken = members.length + printer.indent + open.length + label.length + KEY_ALLOWANCE;
    if (innerLevels < compact && lines.length === members.length && fits(printer, lines, taken)) {
      const line = `${start} ${joined(lines, SEPARATOR)} ${close}`;
      if (!line.includes('\n')) return line;
    }
  }
  const newline = printer.newline(2);
  return `${start}${newline}${joined(lines, `,${newline}`)}${printer.newline()}${close}`;
}
