// Prints the items of each kind of collection.

import { previewEntries } from '../../../native/introspect';
import { type Fields, filledIndices, getterOf, MAP, SET, typedArrayLength } from '../kind';
import { arrange } from './layout';
import { counted } from './primitives';
import type { Printer } from './printer';
import { slotText } from './properties';
import { Shape } from './shapes';

const VIEW_FIELDS = ['byteLength', 'byteOffset', 'buffer'];

function limitOf(printer: Printer): number {
  return Math.max(0, printer.settings.maxArrayLength ?? Infinity);
}

function noteOmitted(items: string[], omitted: number): string[] {
  if (omitted > 0) items.push(`... ${counted(omitted, 'more item')}`);
  return items;
}

function firstItems<T>(printer: Printer, source: Iterable<T>, total: number, show: (item: T) => string): string[] {
  const limit = limitOf(printer);
  const items: string[] = [];
  for (const item of source) {
    if (items.length >= limit) break;
    items.push(show(item));
  }
  return noteOmitted(items, total - items.length);
}

export function arrayItems(printer: Printer, { value }: Shape): string[] {
  const { length } = value as unknown[];
  const limit = limitOf(printer);
  const items: string[] = [];
  // Made at the first hole, because a gap may be billions long.
  let filled: Iterator<number> | undefined;
  let index = 0;
  while (index < length && items.length < limit) {
    if (Object.hasOwn(value, index)) {
      // Descriptors of elements are slow to make.
      const element = getterOf(value, index) ? undefined : (value as unknown[])[index];
      const slot = element === undefined && Object.getOwnPropertyDescriptor(value, index);
      items.push(slot ? slotText(printer, slot, value) : printer.nested(element));
      index++;
      continue;
    }
    filled ??= filledIndices(value as unknown[]).values();
    let next: number;
    do next = filled.next().value ?? length;
    while (next <= index);
    items.push(printer.stylize(`<${counted(next - index, 'empty item')}>`, 'undefined'));
    index = next;
  }
  return noteOmitted(items, length - index);
}

export function typedArrayItems(printer: Printer, { value }: Shape): string[] {
  const elements = Uint8Array.prototype.values.call(value);
  const items = firstItems(printer, elements, typedArrayLength(value), (element) => printer.value(element));
  if (!printer.settings.showHidden) return items;
  for (const name of ['BYTES_PER_ELEMENT', 'length', ...VIEW_FIELDS]) {
    printer.hidesBytes = name === 'buffer';
    items.push(builtInField(printer, value, name));
  }
  printer.hidesBytes = false;
  return items;
}

function builtInField(printer: Printer, owner: object, name: string): string {
  let value: unknown;
  try {
    value = (owner as Fields)[name];
  } catch {
    value = name === 'byteLength' ? 0 : undefined; // The buffer is detached.
  }
  return `${printer.stylize(`[${name}]`, 'string')}: ${printer.nested(value)}`;
}

export function dataViewItems(printer: Printer, { value }: Shape): string[] {
  return VIEW_FIELDS.map((name) => builtInField(printer, value, name));
}

export function bufferItems(printer: Printer, { value }: Shape): string[] {
  return [contentsText(printer, value), builtInField(printer, value, 'byteLength')];
}

function contentsText(printer: Printer, value: object): string {
  let bytes: Uint8Array;
  try {
    bytes = new Uint8Array(value as ArrayBuffer);
  } catch {
    return printer.stylize('(detached)', 'special');
  }
  const shown = Array.from(bytes.subarray(0, limitOf(printer)), (byte) => byte.toString(16).padStart(2, '0'));
  const omitted = bytes.length - shown.length;
  const rest = omitted > 0 ? ` ... ${counted(omitted, 'more byte')}` : '';
  return `${printer.stylize('[Uint8Contents]', 'special')}: <${shown.join(' ')}${rest}>`;
}

function mapping(printer: Printer, [key, value]: unknown[]): string {
  return `${printer.nested(key)} => ${printer.nested(value)}`;
}

export function mapItems(printer: Printer, { value }: Shape): string[] {
  return firstItems(printer, MAP.entries(value), MAP.size(value), (entry) => mapping(printer, entry));
}

export function setItems(printer: Printer, { value }: Shape): string[] {
  return firstItems(printer, SET.entries(value), SET.size(value), ([item]) => printer.nested(item));
}

/** What an iterator has left, or a weak collection holds, without disturbing it. */
export function peek(collection: object): { entries: unknown[]; inPairs: boolean } {
  const [flat, inPairs] = previewEntries(collection);
  const entries = inPairs ? Array.from({ length: flat.length / 2 }, (_, i) => flat.slice(2 * i, 2 * i + 2)) : flat;
  return { entries, inPairs };
}

function pairText(printer: Printer, pair: unknown[]): string {
  const brackets = Object.assign(new Shape(printer, pair, 'Array'), { open: '[', close: ']' });
  printer.indent += 2;
  const text = arrange(
    printer,
    brackets,
    pair.map((half) => printer.value(half)),
  );
  printer.indent -= 2;
  return text;
}

export function iteratorItems(printer: Printer, shape: Shape): string[] {
  const { entries, inPairs } = peek(shape.value);
  const source = shape.kind.slice(0, 3);
  const tag = shape.tag === '' || shape.tag === `${source} Iterator` ? '' : `[${shape.tag}] `;
  shape.open = `${tag}[${source} ${inPairs ? 'Entries' : 'Iterator'}] {`;
  return firstItems(printer, entries, entries.length, (entry) =>
    inPairs ? pairText(printer, entry as unknown[]) : printer.nested(entry),
  );
}

export function weakItems(printer: Printer, { value }: Shape): string[] {
  if (!printer.settings.showHidden) return [printer.stylize('<items unknown>', 'special')];
  const { entries, inPairs } = peek(value);
  const shown = entries.slice(0, limitOf(printer));
  // Sorted, because their order is otherwise arbitrary.
  const items = shown.map((entry) => (inPairs ? mapping(printer, entry as unknown[]) : printer.nested(entry))).sort();
  return noteOmitted(items, entries.length - shown.length);
}
