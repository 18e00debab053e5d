// The part of OutgoingMessage that sets and reads its fields.

import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkString } from '../../core/errors/validate';
import { Stream } from '../../streams/node/legacy';
import { ERR_HTTP_HEADERS_SENT } from './errors';
import { type Field, FieldList, type FieldValue, fieldKey, fieldName, Role, roleOf } from './outgoing-fields';
import { kFields, kFlags } from './symbols';

function findField(message: HeaderMethods, name: unknown): Field | undefined {
  checkString(name, 'name');
  return message[kFields]?.find(fieldKey(name));
}

const FRAMING = Role.Connection | Role.ContentLength | Role.TransferEncoding;

export class HeaderMethods extends Stream {
  declare [kFields]: FieldList | undefined;
  /** The Role of each field that was removed, and so is not added by default; and Flag bits. */
  declare [kFlags]: number;
  /** The text of the head, once it is fixed. */
  declare _header: string | null;
  declare sendDate: boolean;

  get headersSent(): boolean {
    return Boolean(this._header);
  }

  setHeader(name: string, value: FieldValue): this {
    if (this._header) throw ERR_HTTP_HEADERS_SENT('set');
    const field = fieldName(name);
    field.line(value);
    this[kFields] ??= new FieldList();
    this[kFields].set(field, value);
    return this;
  }

  appendHeader(name: string, value: FieldValue): this {
    if (this._header) throw ERR_HTTP_HEADERS_SENT('append');
    fieldName(name).line(value);
    const field = findField(this, name);
    if (field === undefined) return this.setHeader(name, value);
    // The first list is copied, since the script may give the same one to every response.
    if (field.appended !== field.value) field.value = field.appended = [field.value].flat();
    for (const each of [value].flat()) field.appended?.push(each);
    return this;
  }

  /** From a Map or a Headers. */
  setHeaders(headers: Map<string, FieldValue>): this {
    if (this._header) throw ERR_HTTP_HEADERS_SENT('set');
    if (Array.isArray(headers) || typeof headers?.keys !== 'function' || typeof headers.get !== 'function') {
      throw ERR_INVALID_ARG_TYPE('headers', ['Headers', 'Map'], headers);
    }
    // A Headers yields each cookie by itself.
    const cookies: FieldValue[] = [];
    for (const [name, value] of headers) {
      if (name === 'set-cookie') cookies.push(value);
      else this.setHeader(name, value);
    }
    if (cookies.length > 0) this.setHeader('set-cookie', cookies.flat());
    return this;
  }

  getHeader(name: string): FieldValue | undefined {
    return findField(this, name)?.value;
  }

  hasHeader(name: string): boolean {
    return findField(this, name) !== undefined;
  }

  getHeaderNames(): string[] {
    return this[kFields]?.fields.map(({ name }) => name.key) ?? [];
  }

  getRawHeaderNames(): string[] {
    return this[kFields]?.fields.map(({ name }) => name.text) ?? [];
  }

  getHeaders(): Record<string, FieldValue> {
    const headers: Record<string, FieldValue> = {};
    Object.setPrototypeOf(headers, null); // Object.create(null) would start as a hash table.
    for (const { name, value } of this[kFields]?.fields ?? []) headers[name.key] = value;
    return headers;
  }

  removeHeader(name: string): void {
    checkString(name, 'name');
    if (this._header) throw ERR_HTTP_HEADERS_SENT('remove');
    const key = fieldKey(name);
    const role = roleOf(key);
    if (role === Role.Date) this.sendDate = false;
    this[kFlags] |= role & FRAMING;
    this[kFields]?.remove(key);
  }
}
