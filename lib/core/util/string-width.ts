import { displayWidth } from '../../native/introspect';
import { checkString } from '../errors/validate';

// ECMA-48: a control string up to its terminator, or a control or escape sequence up to its final byte.
const INTRODUCER = String.raw`[\x1b\x9b][[\]()#;?]*`;
const SEQUENCE = String.raw`(?:\d{1,4}(?:[;:]\d{0,4})*)?[\dA-PR-TZcf-nq-uy=><~]`;
const OPERATING_SYSTEM_COMMAND = String.raw`\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)`;
const ESCAPES = new RegExp(`${OPERATING_SYSTEM_COMMAND}|${INTRODUCER}${SEQUENCE}`, 'g');
const PRINTABLE_ASCII = /^[ -~]*$/;

export function stripVTControlCharacters(text: string): string {
  checkString(text, 'str');
  return text.replace(ESCAPES, '');
}

/** How many terminal columns the text takes. */
export function getStringWidth(text: string, stripEscapes = true): number {
  const visible = stripEscapes ? stripVTControlCharacters(text) : text;
  return PRINTABLE_ASCII.test(visible) ? visible.length : displayWidth(visible.normalize('NFC'));
}
