import { type Fields, isObject, type Key } from '../kind';
import { isBuiltInPrototype } from './identity';
import { visibleWidth } from './layout';
import { escapeText, quote } from './primitives';
import type { Printer } from './printer';
import type { Shape } from './shapes';

const { getOwnPropertyDescriptor, getPrototypeOf, hasOwn } = Object;

const INHERITED_LEVELS = 3;

// /^[a-z_]\w*$/i, which takes longer to start than this takes to finish.
function isPlainName(key: string): boolean {
  for (let i = 0; i < key.length; i++) {
    const code = key.charCodeAt(i);
    const isLetter = (code >= 0x61 && code <= 0x7a) || (code >= 0x41 && code <= 0x5a) || code === 0x5f;
    if (!isLetter && !(i > 0 && code >= 0x30 && code <= 0x39)) return false;
  }
  return key !== '';
}

function keyText(printer: Printer, key: Key, enumerable: boolean | undefined): string {
  let text: string;
  if (typeof key === 'symbol') text = printer.stylize(escapeText(key.toString()), 'symbol');
  else if (!isPlainName(key)) text = printer.stylize(quote(key), 'string');
  else text = key === '__proto__' ? "['__proto__']" : printer.stylize(key, 'name');
  return enumerable ? text : `[${text}]`;
}

function accessorText(printer: Printer, { get, set }: PropertyDescriptor, receiver: object): string {
  const special = (text: string) => printer.stylize(text, 'special');
  if (!get) return set ? special('[Setter]') : printer.value(undefined);
  const label = set ? 'Getter/Setter' : 'Getter';
  const { getters } = printer.settings;
  if (getters !== true && getters !== (set ? 'set' : 'get')) return special(`[${label}]`);

  let shown: string;
  try {
    const result = get.call(receiver);
    shown = printer.nested(result);
    if (isObject(result) || typeof result === 'function') return `${special(`[${label}]`)} ${shown}`;
  } catch (error) {
    shown = `<Inspection threw (${printer.nested(error)})>`;
  }
  return `${special(`[${label}:`)} ${shown}${special(']')}`;
}

/** What a property holds. */
export function slotText(printer: Printer, slot: PropertyDescriptor, receiver: object): string {
  return slot.value === undefined ? accessorText(printer, slot, receiver) : printer.nested(slot.value);
}

function entryText(printer: Printer, shape: Shape, key: Key, slot: PropertyDescriptor): string {
  const name = keyText(printer, key, slot.enumerable);
  const { compact, breakLength } = printer.settings;
  if (compact !== true || shape.isList || slot.value === undefined)
    return `${name}: ${slotText(printer, slot, shape.value)}`;
  // The oldest layout moves a long value to a line of its own.
  const text = printer.nested(slot.value, 3);
  return `${name}:${visibleWidth(printer, text) > breakLength ? printer.newline(3) : ' '}${text}`;
}

export function propertyText(printer: Printer, shape: Shape, key: Key): string {
  let slot: PropertyDescriptor | undefined;
  try {
    // A buffer lists a getter of its prototype.
    slot = getOwnPropertyDescriptor(shape.value, key) ?? { value: (shape.value as Fields)[key], enumerable: false };
  } catch (error) {
    if (shape.kind !== 'Module') throw error;
    return `${keyText(printer, key, true)}: ${printer.stylize('<uninitialized>', 'special')}`;
  }
  return entryText(printer, shape, key, slot);
}

/** For showHidden: what the program's own classes add to the object, other than methods. */
export function inheritedSlots(value: object): Map<Key, PropertyDescriptor> {
  const slots = new Map<Key, PropertyDescriptor>();
  const shadowed = new Set<Key>(['constructor']);
  let owner = getPrototypeOf(value);
  for (let level = 0; level < INHERITED_LEVELS && owner !== null && !isBuiltInPrototype(owner); level++) {
    for (const key of Reflect.ownKeys(owner)) {
      if (shadowed.has(key) || hasOwn(value, key)) continue;
      shadowed.add(key);
      const slot = getOwnPropertyDescriptor(owner, key) as PropertyDescriptor;
      if (typeof slot.value !== 'function') slots.set(key, slot);
    }
    owner = getPrototypeOf(owner);
  }
  return slots;
}

export function inheritedText(printer: Printer, shape: Shape, key: Key, slot: PropertyDescriptor): string {
  const text = entryText(printer, shape, key, slot);
  return printer.settings.colors ? `\x1b[2m${text}\x1b[22m` : text;
}
