// From a URL to a format and a source.

import { lazy } from '../../../core/library/lazy';
import { extname } from '../../../core/path/posix';
import type { Attributes } from '../../../native/es-module';
import * as native from '../../../native/resolver';
import { hasBuiltinScheme } from '../builtins';
import { type Prepared, readSource } from '../commonjs/run';
import {
  ERR_IMPORT_ATTRIBUTE_MISSING,
  ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE,
  ERR_IMPORT_ATTRIBUTE_UNSUPPORTED,
  ERR_UNKNOWN_FILE_EXTENSION,
  ERR_UNKNOWN_MODULE_FORMAT,
  ERR_UNSUPPORTED_ESM_URL_SCHEME,
} from '../errors';
import { hookThread, type LoadContext, type Loaded, loadHooks, madeByHookThread, type Resolved } from '../hooks';
import { fileFormat, pathOrUrl } from '../resolving';
import { settings } from '../settings';
import { compileUnlessModule, warnOfMissingType, withoutTypes } from '../syntax';

const buffer = lazy(() => require(import('../../../core/buffer/buffer')));

export interface Read extends Loaded {
  /** What telling the format by its syntax has made of the source already. */
  detected?: Prepared;
}

const FORMAT_OF_MEDIA_TYPE = new Map([
  ['text/javascript', 'module'],
  ['application/javascript', 'module'],
  ['application/json', 'json'],
  ['application/wasm', 'wasm'],
]);

export function readDataUrl(url: string, hint: string | null | undefined): Read {
  const [, type = '', parameters = '', body = ''] = /^data:([^;,]*)([^,]*),([^#]*)/.exec(url) ?? [];
  const { Buffer } = buffer();
  const bytes = body.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  const format = hint ?? FORMAT_OF_MEDIA_TYPE.get(type.trim().toLowerCase());
  if (!format) throw ERR_UNKNOWN_MODULE_FORMAT(type, url);
  return { format, source: Buffer.from(bytes, parameters.endsWith(';base64') ? 'base64' : 'latin1') };
}

function detectFormat(source: string, language: 'ambiguous' | 'typescript', path: string): Read {
  const suffix = language === 'typescript' ? '-typescript' : '';
  const undetected = { format: `commonjs${suffix}`, source };
  if (!settings().detectModule) return undetected;
  // A load hook may yet turn what is not JavaScript into JavaScript.
  try {
    const text = withoutTypes({ source, format: language }, path).source;
    const body = compileUnlessModule(text, path);
    if (!body) warnOfMissingType(path);
    const format = body ? 'commonjs' : 'module';
    return { format: format + suffix, source, detected: { format, source: text, body } };
  } catch {
    return undetected;
  }
}

function readFile(path: string, hint: string | null | undefined): Read {
  const format = hint ?? fileFormat(path);
  if (format === undefined || format === 'addon') throw ERR_UNKNOWN_FILE_EXTENSION(extname(path), path);
  if (format === 'wasm') return { format, source: buffer().Buffer.from(native.readBytes(path)) };
  const source = readSource(path);
  if (format !== 'commonjs' && !extname(path) && source.startsWith('\0asm')) return readFile(path, 'wasm');
  return format === 'ambiguous' || format === 'typescript' ? detectFormat(source, format, path) : { format, source };
}

function checkType(url: string, format: Read['format'], type: string | undefined): void {
  if (type === (format === 'json' ? 'json' : undefined)) return;
  if (type === undefined) throw ERR_IMPORT_ATTRIBUTE_MISSING(url, 'json');
  throw type === 'json'
    ? ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE(url, type)
    : ERR_IMPORT_ATTRIBUTE_UNSUPPORTED('type', type);
}

export function readDefault(url: string, { format, importAttributes = {} }: LoadContext): Read {
  for (const [name, value] of Object.entries(importAttributes)) {
    if (name !== 'type') throw ERR_IMPORT_ATTRIBUTE_UNSUPPORTED(name, value);
  }
  let read: Read;
  if (url.startsWith('file:')) read = readFile(native.urlToPath(url), format);
  else if (url.startsWith('data:')) read = readDataUrl(url, format);
  else if (hasBuiltinScheme(url)) read = { format: 'builtin', source: null };
  else throw ERR_UNSUPPORTED_ESM_URL_SCHEME(url.slice(0, url.indexOf(':') + 1));
  checkType(url, read.format, importAttributes.type);
  return read;
}

/** What comes after the synchronous hooks. */
function readLast(url: string, context: LoadContext): Read {
  if (!hookThread.load) return readDefault(url, context);
  const { format, source } = hookThread.load(url, context);
  if (format === 'commonjs' && source != null) madeByHookThread.add(pathOrUrl(url));
  return withSource(url, { format, source });
}

/** A hook may leave a CommonJS file for the loader to read. */
function withSource(url: string, { format, source }: Loaded): Read {
  const isUnread = source == null && format === 'commonjs';
  return { format, source: isUnread ? readSource(native.urlToPath(url)) : (source ?? null) };
}

export function readModule({ url, format }: Resolved, importAttributes: Attributes): Read {
  const context = { format, conditions: settings().importConditions, importAttributes };
  if (!loadHooks.active) return readLast(url, context);
  // Hooks expect bytes, and may change the source of which `detected` was made.
  const loaded = loadHooks.run(url, context, (wanted, changed) => {
    const { format, source } = readLast(wanted, changed);
    return { format, responseURL: wanted, source: typeof source === 'string' ? buffer().Buffer.from(source) : source };
  });
  return withSource(url, loaded);
}
