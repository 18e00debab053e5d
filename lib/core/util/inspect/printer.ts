// The walk over a value: depth, cycles, proxies and custom inspectors.

import { proxyParts } from '../../../native/introspect';
import { type Fields, isObject, type Kind, kindOf } from '../kind';
import { withColor, withoutColor } from './colors';
import { heading } from './identity';
import { arrange } from './layout';
import { defaultOptions, type InspectOptions, kInspect, type Settings, type Stylize } from './options';
import { primitiveText } from './primitives';
import { inheritedSlots, inheritedText, propertyText } from './properties';
import { Shape, shapeOf } from './shapes';

// Once one level has printed this much, the rest is only outlined: strings cannot grow much longer.
const OUTPUT_LIMIT = 2 ** 27;

const NEWLINES = Array.from({ length: 32 }, (_, indent) => `\n${' '.repeat(indent)}`);

let publicInspect: unknown;

/** Custom inspectors are handed util.inspect. */
export function setPublicInspect(inspect: unknown): void {
  publicInspect = inspect;
}

export function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message === 'Maximum call stack size exceeded';
}

// An inspector from another realm must not reach this realm's objects through its options.
function isolated(options: object, stylize: Stylize): object {
  const primitives = Object.entries(options).filter(([, value]) => Object(value) !== value);
  const safeStylize: Stylize = (text, style) => {
    try {
      return `${stylize(text, style)}`;
    } catch {
      return text;
    }
  };
  return { __proto__: null, ...Object.fromEntries(primitives), stylize: Object.setPrototypeOf(safeStylize, null) };
}

export class Printer {
  readonly stylize: Stylize;
  indent = 0;
  level = 0;
  /** Set for the buffer of a typed array, whose elements show the bytes already. */
  hidesBytes = false;
  private maxLevel: number;
  private lastOpenedLevel = 0;
  private readonly ancestors: object[] = [];
  private readonly printedByLevel: number[] = [];
  private references: Map<object, number> | undefined;

  constructor(readonly settings: Settings & { stylize?: Stylize }) {
    this.stylize = settings.colors ? withColor : (settings.stylize ?? withoutColor);
    this.maxLevel = settings.depth ?? Infinity;
  }

  isTooDeep(): boolean {
    return this.level > this.maxLevel;
  }

  newline(extraIndent = 0): string {
    const indent = this.indent + extraIndent;
    return NEWLINES[indent] ?? `\n${' '.repeat(indent)}`;
  }

  uncolored(): Printer {
    return Object.assign(new Printer({ ...this.settings, colors: false, stylize: undefined }), { indent: this.indent });
  }

  /** The object without its members. */
  outline(object: object): string {
    return print(object, { ...this.settings, customInspect: false, depth: -1 });
  }

  value(value: unknown): string {
    return isObject(value) || typeof value === 'function' ? this.object(value) : primitiveText(this, value);
  }

  nested(value: unknown, extraIndent = 2): string {
    this.indent += extraIndent;
    const text = this.value(value);
    this.indent -= extraIndent;
    return text;
  }

  /** Prints `part` of `owner`, which it may refer back to. */
  within(owner: object, part: unknown, extraIndent: number): string {
    this.ancestors.push(owner);
    const text = this.nested(part, extraIndent);
    this.ancestors.pop();
    return text;
  }

  private object(original: object): string {
    let target = original;
    let kind = kindOf(target);
    let proxies = 0;
    for (; kind === 'Proxy'; proxies++) {
      const [inner, handler] = proxyParts(target) as (object | null)[];
      if (inner === null) return this.stylize('<Revoked Proxy>', 'special');
      if (this.settings.showProxy) return this.proxy([inner, handler]);
      target = inner;
      kind = kindOf(target);
    }
    const custom = this.settings.customInspect ? this.custom(target, original) : undefined;
    if (custom !== undefined) return custom;

    const text = this.ancestors.includes(target) ? this.circular(target) : this.members(target, kind);
    if (proxies === 0) return text;
    return this.stylize('Proxy(', 'special').repeat(proxies) + text + this.stylize(')', 'special').repeat(proxies);
  }

  private proxy(parts: unknown[]): string {
    if (this.isTooDeep()) return this.stylize('Proxy [Array]', 'special');
    const shape = Object.assign(new Shape(this, parts, 'Array'), { open: 'Proxy [', close: ']' });
    this.level++;
    const members = parts.map((part) => this.nested(part));
    this.level--;
    return arrange(this, shape, members, this.lastOpenedLevel - this.level);
  }

  private custom(target: object, receiver: object): string | undefined {
    const inspector = (target as Fields)[kInspect];
    if (typeof inspector !== 'function' || inspector === publicInspect) return;
    // On a prototype, the method is meant for the instances.
    if (Object.getOwnPropertyDescriptor(target, 'constructor')?.value?.prototype === target) return;

    const { depth } = this.settings;
    const options = { ...this.settings, stylize: this.stylize };
    const isLocal = target === receiver && target instanceof Object;
    const result = inspector.call(
      receiver,
      depth === null ? null : depth - this.level,
      isLocal ? options : isolated(options, this.stylize),
      publicInspect,
    );
    if (result === receiver) return;
    if (typeof result !== 'string') return this.value(result);
    return this.indent === 0 ? result : result.replaceAll('\n', this.newline());
  }

  private circular(object: object): string {
    this.references ??= new Map();
    return this.stylize(`[Circular *${this.references.getOrInsert(object, this.references.size + 1)}]`, 'special');
  }

  private members(object: object, kind: Kind): string {
    const shape = shapeOf(this, object, kind);
    const inherited = this.settings.showHidden && !this.isTooDeep() ? inheritedSlots(object) : undefined;
    if (!shape.items && shape.keys.length === 0 && !inherited?.size) return shape.label || shape.open + shape.close;
    if (this.isTooDeep()) return kind === 'RegExp' ? shape.label : this.summary(shape);

    const { indent, level } = this;
    const ancestorCount = this.ancestors.push(object) - 1;
    this.lastOpenedLevel = level;
    this.level++;
    let members: string[];
    try {
      members = shape.items ? shape.items(this, shape) : [];
      for (const key of shape.keys) members.push(propertyText(this, shape, key));
      if (inherited) for (const [key, slot] of inherited) members.push(inheritedText(this, shape, key, slot));
    } catch (error) {
      if (!isStackOverflow(error)) throw error;
      const name = heading(shape, shape.origin());
      return this.stylize(
        `[${name}: Inspection interrupted prematurely. Maximum call stack size exceeded.]`,
        'special',
      );
    } finally {
      this.indent = indent;
      this.level = level;
      while (this.ancestors.length > ancestorCount) this.ancestors.pop();
    }
    return this.enclose(shape, members);
  }

  private summary(shape: Shape): string {
    const name = heading(shape, shape.origin());
    return this.stylize(shape.name === null ? name : `[${name}]`, 'special');
  }

  private enclose(shape: Shape, members: string[]): string {
    const { sorted, compact } = this.settings;
    if (sorted) {
      const unsorted = members.splice(0, shape.isList ? members.length - shape.keys.length : 0);
      members = unsorted.concat(members.sort(sorted === true ? undefined : sorted));
    }
    const reference = this.references?.get(shape.value);
    if (reference !== undefined) {
      const mark = this.stylize(`<ref *${reference}>`, 'special');
      if (compact === true) shape.open = `${mark} ${shape.open}`;
      else shape.label = shape.label ? `${mark} ${shape.label}` : mark;
    }
    const text = arrange(this, shape, members, this.lastOpenedLevel - this.level);
    this.printedByLevel[this.level] = (this.printedByLevel[this.level] ?? 0) + text.length;
    if (this.printedByLevel[this.level] > OUTPUT_LIMIT) this.maxLevel = -1;
    return text;
  }
}

export function print(value: unknown, options?: InspectOptions): string {
  return new Printer(options ? { ...defaultOptions, ...options } : defaultOptions).value(value);
}
