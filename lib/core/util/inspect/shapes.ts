// Decides how each kind of object looks, short of printing its members.

import { constructorName, namedKeys, promiseState } from '../../../native/introspect';
import { isAsyncFunction, isGeneratorFunction } from '../../../native/types';
import { lazy } from '../../library/lazy';
import * as inner from '../kind';
import { enumerableKeys, type Key, type Kind } from '../kind';
import * as items from './collections';
import { classNameOf, heading, tagOf } from './identity';
import { primitiveText } from './primitives';
import type { Printer } from './printer';

const errors = lazy(() => require(import('./errors')));

/** Prints as `label open items properties close`. */
export class Shape {
  readonly name: string | null;
  readonly tag: string;
  /** What stands for the value itself, such as a date or a stack. With no members, it stands alone. */
  label = '';
  open = '{';
  close = '}';
  /** Prints what comes before the properties. Undefined if nothing does. */
  items: ((printer: Printer, shape: Shape) => string[]) | undefined = undefined;
  keys: Key[] = [];
  /** Items keep their order and may be set in columns. */
  isList = false;

  constructor(
    printer: Printer,
    readonly value: object,
    readonly kind: Kind,
  ) {
    this.name = classNameOf(printer, value);
    this.tag = tagOf(value, printer.settings.showHidden);
  }

  /** What to call it if it has no prototype. */
  origin(): string {
    const made = this.name === null ? constructorName(this.value) : '';
    return made === '' || made === this.tag ? 'Object' : made;
  }

  openWithHeading(kind: string, size?: number): void {
    this.open = `${heading(this, kind, size)} ${this.open}`;
  }
}

function functionLabel({ value, name: className, tag }: Shape): string {
  const source = inner.functionSource(value);
  const ownName = (value as { name: unknown }).name;
  const tagPart = tag !== '' && tag !== className ? ` [${tag}]` : '';
  if (/^class[\s{/]/.test(source) && !/^class\s*\(/.test(source)) {
    const name = (Object.hasOwn(value, 'name') && String(ownName)) || '(anonymous)';
    const parent = className === null ? '[null prototype]' : Object.getPrototypeOf(value).name;
    const classPart = className === null || className === 'Function' ? '' : ` [${className}]`;
    return `[class ${name}${classPart}${tagPart}${parent ? ` extends ${String(parent)}` : ''}]`;
  }
  const type = `${isAsyncFunction(value) ? 'Async' : ''}${isGeneratorFunction(value) ? 'Generator' : ''}Function`;
  const name = ownName === '' ? ' (anonymous)' : `: ${String(ownName)}`;
  if (className === null) return `[${type} (null prototype)${name}]${tagPart}`;
  return `[${type}${name}]${className === type ? '' : ` ${className}`}${tagPart}`;
}

function boxedLabel(printer: Printer, { value, name, tag }: Shape, kind: keyof typeof inner.UNBOX): string {
  const className = name === kind ? '' : ` (${name ?? 'null prototype'})`;
  const primitive = primitiveText(printer.uncolored(), inner.UNBOX[kind](value));
  return `[${kind}${className}: ${primitive}]${tag !== '' && tag !== name ? ` [${tag}]` : ''}`;
}

function prefixedUnlessPlain(shape: Shape, text: string): string {
  const prefix = heading(shape, shape.kind);
  return prefix === shape.kind ? text : `${prefix} ${text}`;
}

function promiseItems(printer: Printer, { value }: Shape): string[] {
  const [state, result] = promiseState(value as Promise<unknown>);
  if (state === 0) return [printer.stylize('<pending>', 'special')];
  const text = printer.nested(result);
  return [state === 1 ? text : `${printer.stylize('<rejected>', 'special')} ${text}`];
}

function describeList(shape: Shape, kind: string, length: number): void {
  shape.isList = true;
  shape.open = '[';
  shape.close = ']';
  if (shape.name !== 'Array' || shape.tag !== '') shape.openWithHeading(kind, length);
}

function describeObject(shape: Shape): void {
  if (shape.name !== 'Object' || shape.tag !== '') shape.openWithHeading(shape.origin());
}

// A collection that was given an unrelated prototype shows as the object it pretends to be.
function effectiveKind({ kind, value, name }: Shape): Kind {
  if (kind === 'Object') return inner.inheritsFrom(Error.prototype, value) ? 'Error' : kind;
  const isCollection = kind === 'Array' || kind === 'Map' || kind === 'Set' || kind === 'TypedArray';
  return isCollection && name !== null && !(Symbol.iterator in value) ? 'Object' : kind;
}

function keysOf(value: object, kind: Kind, showHidden: boolean): Key[] {
  if (kind === 'Array' || kind === 'TypedArray' || kind === 'String') return namedKeys(value, showHidden);
  if (showHidden) return Reflect.ownKeys(value);
  // Asking whether an export is enumerable throws until it is initialised.
  return kind === 'Module' ? Object.getOwnPropertyNames(value) : enumerableKeys(value);
}

export function shapeOf(printer: Printer, value: object, nativeKind: Kind): Shape {
  const { showHidden } = printer.settings;
  const shape = new Shape(printer, value, nativeKind);
  const kind = effectiveKind(shape);
  shape.keys = keysOf(value, kind, showHidden);
  const setLabel = (text: string, style: string) => {
    shape.label = shape.keys.length === 0 ? printer.stylize(text, style) : text;
  };

  switch (kind) {
    case 'Object':
      describeObject(shape);
      break;
    case 'Array': {
      const { length } = value as unknown[];
      describeList(shape, kind, length);
      if (length > 0) shape.items = items.arrayItems;
      break;
    }
    case 'TypedArray': {
      const length = inner.typedArrayLength(value);
      describeList(shape, inner.typedArrayName(value) as string, length);
      if (length > 0 || showHidden) shape.items = items.typedArrayItems;
      break;
    }
    case 'Map':
    case 'Set': {
      const size = (kind === 'Map' ? inner.MAP : inner.SET).size(value);
      shape.openWithHeading(kind, size);
      if (size > 0) shape.items = kind === 'Map' ? items.mapItems : items.setItems;
      break;
    }
    case 'MapIterator':
    case 'SetIterator':
      shape.items = items.iteratorItems;
      break;
    case 'WeakMap':
    case 'WeakSet':
      shape.openWithHeading(kind);
      shape.items = items.weakItems;
      break;
    case 'ArrayBuffer':
    case 'SharedArrayBuffer':
      shape.openWithHeading(kind);
      if (!printer.hidesBytes) shape.items = items.bufferItems;
      else if (shape.keys.length > 0) shape.keys.unshift('byteLength');
      else shape.label = `${shape.open} [byteLength]: ${printer.value((value as ArrayBuffer).byteLength)} }`;
      break;
    case 'DataView':
      shape.openWithHeading(kind);
      shape.items = items.dataViewItems;
      break;
    case 'Promise':
      shape.openWithHeading(kind);
      shape.items = promiseItems;
      break;
    case 'Module':
      shape.open = '[Module: null prototype] {';
      break;
    case 'Arguments':
      if (shape.name === 'Object') shape.open = '[Arguments] {';
      else describeObject(shape);
      break;
    case 'Function':
      setLabel(functionLabel(shape), 'special');
      break;
    case 'RegExp':
      shape.label = prefixedUnlessPlain(
        shape,
        printer.stylize(RegExp.prototype.toString.call(new RegExp(value as RegExp)), 'regexp'),
      );
      break;
    case 'Date': {
      const time = inner.timeOf(value);
      setLabel(prefixedUnlessPlain(shape, Number.isNaN(time) ? 'Invalid Date' : new Date(time).toISOString()), 'date');
      break;
    }
    case 'Error':
      errors().describeError(printer, shape);
      break;
    case 'External':
    case 'Proxy':
      setLabel(`[${kind}]`, 'special');
      break;
    default:
      setLabel(boxedLabel(printer, shape, kind), kind.toLowerCase());
  }
  return shape;
}
