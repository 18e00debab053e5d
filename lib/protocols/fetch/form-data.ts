// https://xhr.spec.whatwg.org/#interface-formdata

import { refuseCloning } from '../../core/classes/codecs';
import { exposeInterface, type InspectOptions, inspectInner, kInspect } from '../../core/classes/web-interface';
import { Blob, File } from '../../streams/web/blob';
import { illegalInvocation, isObject, makeIterable, type Pair, requireArguments, show, toUsvString } from './idl';

export type Entry = Pair<string | File>;

export let isFormData: (value: unknown) => value is FormData;
export let entriesOf: (form: unknown) => Entry[];

function toEntry(where: string, count: number, name: unknown, value: unknown, filename: unknown): Entry {
  requireArguments(count, 2, where);
  const key = toUsvString(name, where, 'name');
  if (!(value instanceof Blob)) {
    if (count === 2) return [key, toUsvString(value, where, 'value')];
    throw new TypeError(`${where}: Expected value ("${show(value)}") to be an instance of Blob.`);
  }
  if (filename === undefined && value instanceof File) return [key, value];
  const options = { type: value.type, lastModified: value instanceof File ? value.lastModified : undefined };
  return [key, new File([value], filename === undefined ? 'blob' : toUsvString(filename, where, 'filename'), options)];
}

function toName(where: string, count: number, name: unknown): string {
  requireArguments(count, 1, where);
  return toUsvString(name, where, 'name');
}

export class FormData {
  #entries: Entry[] = [];

  static {
    isFormData = (value): value is FormData => isObject(value) && #entries in value;
    entriesOf = (form) => {
      if (!isFormData(form)) throw illegalInvocation();
      return form.#entries;
    };
  }

  constructor(form: unknown = undefined) {
    if (form !== undefined)
      throw new TypeError('FormData constructor: Argument 1 could not be converted to: undefined.');
  }

  append(name: unknown, value: unknown, filename: unknown = undefined): void {
    entriesOf(this);
    const entry = toEntry('FormData.append', arguments.length, name, value, filename);
    this.#entries.push(entry);
  }

  delete(name: unknown): void {
    entriesOf(this);
    const key = toName('FormData.delete', arguments.length, name);
    this.#entries = this.#entries.filter((entry) => entry[0] !== key);
  }

  get(name: unknown): string | File | null {
    entriesOf(this);
    const key = toName('FormData.get', arguments.length, name);
    return this.#entries.find((entry) => entry[0] === key)?.[1] ?? null;
  }

  getAll(name: unknown): (string | File)[] {
    entriesOf(this);
    const key = toName('FormData.getAll', arguments.length, name);
    return this.#entries.filter((entry) => entry[0] === key).map((entry) => entry[1]);
  }

  has(name: unknown): boolean {
    entriesOf(this);
    const key = toName('FormData.has', arguments.length, name);
    return this.#entries.some((entry) => entry[0] === key);
  }

  set(name: unknown, value: unknown, filename: unknown = undefined): void {
    entriesOf(this);
    const entry = toEntry('FormData.set', arguments.length, name, value, filename);
    const first = this.#entries.findIndex((each) => each[0] === entry[0]);
    if (first < 0) this.#entries.push(entry);
    else this.#entries = this.#entries.with(first, entry).filter((each) => each === entry || each[0] !== entry[0]);
  }

  [kInspect](_depth: number, options: InspectOptions): string {
    const groups = Map.groupBy(entriesOf(this), (entry) => entry[0]);
    const shown = Array.from(groups, ([name, group]) => [
      name,
      group.length === 1 ? group[0][1] : group.map((entry) => entry[1]),
    ]);
    // With no prototype, its lines break where Node's do. The fields show however deep the form is.
    const fields = Object.setPrototypeOf(Object.fromEntries(shown), null);
    const text = inspectInner(fields, { ...options, depth: Math.max(options.depth ?? Infinity, 0) + 1 });
    return `FormData ${text.slice(text.indexOf('{'))}`;
  }
}
makeIterable(FormData.prototype, 'FormData', entriesOf);
exposeInterface(FormData, 'FormData');
refuseCloning(FormData);
