// Turns TypeScript into JavaScript by blanking its types, so that every line and column stays where it was.

import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkObject, checkOneOf, checkString } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { warnExperimental } from '../../core/util/experimental';
import { findText, saveText } from '../../native/compile-cache';
import {
  ERR_INVALID_TYPESCRIPT_SYNTAX,
  ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING,
  ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX,
  ERR_WEBASSEMBLY_NOT_SUPPORTED,
} from './errors';

const amaro = lazy(() => require(import('amaro')));

/** What amaro throws, which is not an Error. */
interface Complaint {
  code?: string;
  message: string;
  startLine: number;
  snippet: string;
}

const ERROR_OF_COMPLAINT = new Map([
  ['InvalidSyntax', ERR_INVALID_TYPESCRIPT_SYNTAX],
  ['UnsupportedSyntax', ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX],
]);

function blankTypes(source: string, name: string): string {
  if (!('WebAssembly' in globalThis)) throw ERR_WEBASSEMBLY_NOT_SUPPORTED('TypeScript');
  try {
    return amaro().transformSync(source, { mode: 'strip-only' }).code;
  } catch (thrown) {
    const { code = '', message, startLine, snippet } = thrown as Complaint;
    const error = ERROR_OF_COMPLAINT.get(code)?.(message);
    if (!error) throw thrown;
    error.stack = `${name}:${startLine}\n${snippet}\n${error.stack}`;
    throw error;
  }
}

/** For a module or a program. Loading amaro takes longer than all the rest of a start, so the result is cached. */
export function stripTypes(source: string, name: string): string {
  if (name.includes('/node_modules/')) throw ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING(name);
  if (source === '') return source;
  const known = findText('typescript', source);
  if (known !== undefined) return known;
  const stripped = blankTypes(source, name);
  saveText('typescript', source, stripped);
  return stripped;
}

export function stripTypeScriptTypes(code: unknown, options: unknown = {}): string {
  warnExperimental('stripTypeScriptTypes');
  checkString(code, 'code');
  checkObject(options, 'options');
  const { mode = 'strip', sourceMap = false, sourceUrl = '' } = options as Record<string, unknown>;
  checkOneOf(mode, 'options.mode', ['strip']);
  if (sourceMap !== false)
    throw ERR_INVALID_ARG_VALUE('options.sourceMap', sourceMap, 'must be one of: false, undefined');
  checkString(sourceUrl, 'options.sourceUrl');
  const stripped = blankTypes(code, sourceUrl);
  // A line break would end the comment, and make code of the rest of the name.
  return sourceUrl ? `${stripped}\n\n//# sourceURL=${sourceUrl.replace(/[\n\r\u2028\u2029]/g, encodeURI)}` : stripped;
}
