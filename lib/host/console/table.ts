// console.table().

import { type InspectOptions, inspect } from '../../core/util/inspect';
import { peek } from '../../core/util/inspect/collections';
import { type Fields, isObject, kindOf } from '../../core/util/kind';
import { getStringWidth } from '../../core/util/string-width';
import { isTypedArray } from '../../core/util/types';

type Column = [title: string, cells: string[]];
type Show = (value: unknown) => string;

function draw(columns: Column[]): string {
  const widths = columns.map(([title, cells]) =>
    cells.reduce((most, cell) => Math.max(most, getStringWidth(cell)), getStringWidth(title)),
  );
  const rule = (left: string, middle: string, right: string) =>
    left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const row = (cells: string[]) =>
    `│ ${cells.map((cell, i) => cell + ' '.repeat(widths[i] - getStringWidth(cell))).join(' │ ')} │`;
  const body = columns[0][1].map((_, index) => row(columns.map(([, cells]) => cells[index] ?? '')));
  return [
    rule('┌', '┬', '┐'),
    row(columns.map(([title]) => title)),
    rule('├', '┼', '┤'),
    ...body,
    rule('└', '┴', '┘'),
  ].join('\n');
}

function iterationColumns(entries: unknown[], inPairs: boolean, show: Show): Column[] {
  const index: Column = ['(iteration index)', entries.map((_, i) => show(i))];
  if (!inPairs) return [index, ['Values', entries.map(show)]];
  const halves = (half: number) => entries.map((entry) => show((entry as unknown[])[half]));
  return [index, ['Key', halves(0)], ['Values', halves(1)]];
}

function recordColumns(data: object, properties: string[] | undefined, show: Show): Column[] {
  const rowNames = Object.keys(data);
  const byProperty: Record<string, string[]> = Object.create(null);
  const primitives: string[] = [];
  for (const [index, rowName] of rowNames.entries()) {
    const row = (data as Fields)[rowName];
    const isRecord = Object(row) === row;
    if (!isRecord && !properties) primitives[index] = show(row);
    for (const property of properties ?? (isRecord ? Object.keys(row as object) : [])) {
      byProperty[property] ??= [];
      if (isRecord && Object.hasOwn(row as object, property))
        byProperty[property][index] = show((row as Fields)[property]);
    }
  }
  const columns: Column[] = [['(index)', rowNames], ...Object.entries(byProperty)];
  return primitives.length > 0 ? [...columns, ['Values', primitives]] : columns;
}

export function renderTable(
  data: object,
  properties: string[] | undefined,
  options: InspectOptions | undefined,
): string {
  const show: Show = (value) => {
    const isWide = isObject(value) && !Array.isArray(value) && !isTypedArray(value) && Object.keys(value).length > 2;
    return inspect(value, { depth: isWide ? -1 : 0, maxArrayLength: 3, breakLength: Infinity, ...options });
  };
  const kind = kindOf(data);
  if (kind === 'Map' || kind === 'Set')
    return draw(iterationColumns([...(data as Set<unknown>)], kind === 'Map', show));
  if (kind !== 'MapIterator' && kind !== 'SetIterator') return draw(recordColumns(data, properties, show));
  const { entries, inPairs } = peek(data);
  return draw(iterationColumns(entries, inPairs, show));
}
