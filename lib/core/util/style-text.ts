import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../errors/common';
import { checkBoolean, checkObject, checkOneOf, checkString } from '../errors/validate';
import { shouldColorize } from './colorize';
import { colors } from './inspect/colors';
import type { Fields } from './kind';

const DEFAULT_FOREGROUND = 39;
// It ends both bold and dim, which add to each other where colours replace each other.
const NORMAL_INTENSITY = 22;

function codesOf(format: unknown): [on: number | string, off: number] {
  if (typeof format === 'string' && format.startsWith('#')) {
    if (!/^#(?:[\da-f]{3}){1,2}$/i.test(format))
      throw ERR_INVALID_ARG_VALUE('format', format, 'must be a valid hex color (#RGB or #RRGGBB)');
    const digits = format.length === 4 ? format.slice(1).replace(/./g, '$&$&') : format.slice(1);
    return [
      `38;2;${[0, 2, 4].map((at) => Number.parseInt(digits.slice(at, at + 2), 16)).join(';')}`,
      DEFAULT_FOREGROUND,
    ];
  }
  if (typeof format !== 'string' || !colors[format]) checkOneOf(format, 'format', Object.getOwnPropertyNames(colors));
  return colors[format as string];
}

function checkStream(stream: unknown): asserts stream is object {
  if (
    ['pipe', 'write', 'getReader', 'getWriter'].some(
      (method) => typeof (stream as Fields | null)?.[method] === 'function',
    )
  )
    return;
  throw ERR_INVALID_ARG_TYPE('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
}

export function styleText(format: unknown, text: unknown, options: unknown = {}): string {
  checkString(text, 'text');
  checkObject(options, 'options');
  const { validateStream = true, stream } = options as Fields;
  checkBoolean(validateStream, 'options.validateStream');
  const styles = (Array.isArray(format) ? format : [format]).filter((name) => name !== 'none').map(codesOf);
  if (validateStream) {
    const target = stream ?? process.stdout;
    checkStream(target);
    if (!shouldColorize(target)) return text;
  }

  let body = text;
  let before = '';
  let after = '';
  for (const [on, off] of styles) {
    const start = `\x1b[${on}m`;
    const end = `\x1b[${off}m`;
    // Where a nested style ends, this one resumes.
    body = body.replaceAll(end, (_, at: number) => {
      if (at + end.length === body.length) return end;
      return off === NORMAL_INTENSITY ? end + start : start;
    });
    before += start;
    after = end + after;
  }
  return before + body + after;
}
