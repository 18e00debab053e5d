import { MIMEType } from '../../core/util/mime';
import type { HeaderList } from './header-list';

/** The values of a field: what lies between commas that are not in quotes. */
const VALUE = /(?:[^",]|"(?:[^"\\]|\\.?)*"?)+/gs;

export function parseMediaType(text: string): MIMEType | undefined {
  try {
    return new MIMEType(text);
  } catch {
    return undefined;
  }
}

/** https://fetch.spec.whatwg.org/#concept-header-extract-mime-type */
export function mediaTypeOf(headers: HeaderList): MIMEType | undefined {
  let last: MIMEType | undefined;
  let charset: string | null = null;
  for (const value of headers.get('content-type')?.match(VALUE) ?? []) {
    const type = parseMediaType(value);
    if (type === undefined || type.essence === '*/*') continue;
    if (type.essence !== last?.essence) charset = type.params.get('charset');
    else if (charset !== null && !type.params.has('charset')) type.params.set('charset', charset);
    last = type;
  }
  return last;
}
