// Bracketed paste: a terminal that is asked to marks pasted text, which can then be taken as one input.
// Line by line, `a\n  .b()` or `if (a) {}\nelse {}` would be cut in two.

import type { Key } from '../../io/readline/keys';

export const MARK_PASTES = '\x1b[?2004h';
export const STOP_MARKING_PASTES = '\x1b[?2004l';

export class PasteReader {
  #text: string | undefined;

  constructor(readonly onPaste: (text: string) => void) {}

  /** Says whether the key is part of a paste. */
  take(data: unknown, key: Key | undefined): boolean {
    const text = this.#text;
    if (key?.name === 'paste-start') {
      this.#text = '';
    } else if (text === undefined) {
      return false;
    } else if (key?.name === 'paste-end') {
      this.#text = undefined;
      this.onPaste(text.replace(/\r\n?/g, '\n'));
    } else {
      this.#text += `${data ?? ''}`;
    }
    return true;
  }
}
