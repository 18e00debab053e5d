// The deprecated node:punycode. URLs do not use it.

import * as native from '../../native/text';
import { calledFromPackage } from '../errors/caller';
import { onStart } from '../library/startup';

onStart(() => {
  if (calledFromPackage()) return;
  process.emitWarning(
    'The `punycode` module is deprecated. Please use a userland alternative instead.',
    'DeprecationWarning',
    'DEP0040',
  );
});

const ucs2 = {
  decode: (text: string) => Array.from(text, (char) => char.codePointAt(0) as number),
  encode: (codePoints: number[]) => Array.from(codePoints, (point) => String.fromCodePoint(point)).join(''),
};

const encode = (label: string) => native.punycodeEncode(ucs2.decode(label));
const decode = (label: string) => ucs2.encode(native.punycodeDecode(label));

/** In an email address, only the domain changes. */
function mapLabels(address: string, convert: (label: string) => string): string {
  const start = address.indexOf('@') + 1;
  return (
    address.slice(0, start) +
    address
      .slice(start)
      .split(/[.\u3002\uff0e\uff61]/)
      .map(convert)
      .join('.')
  );
}

function toASCII(domain: string): string {
  return mapLabels(domain, (label) => (/\P{ASCII}/u.test(label) ? `xn--${encode(label)}` : label));
}

function toUnicode(domain: string): string {
  return mapLabels(domain, (label) => (label.startsWith('xn--') ? decode(label.slice(4).toLowerCase()) : label));
}

export const punycode = { version: '2.1.0', ucs2, decode, encode, toASCII, toUnicode };
