// Edits the line of a terminal interface, and keeps the screen in step. The text and the cursor are public
// fields of the interface, which packages set.

import { clearScreenDown, cursorTo, moveCursor } from './cursor';
import { recall } from './history';
import type { BaseInterface } from './interface';
import { type Position, positionAfter } from './layout';

const KILL_RING_SIZE = 32;
const UNDO_DEPTH = 2048;

type Snapshot = [line: string, cursor: number];

function kindOf(character: string): 'space' | 'word' | 'symbol' {
  if (/\s/.test(character)) return 'space';
  return /\w/.test(character) ? 'word' : 'symbol';
}

export class Editor {
  readonly #owner: BaseInterface;
  readonly #undoable: Snapshot[] = [];
  readonly #redoable: Snapshot[] = [];
  readonly #killed: string[] = [];
  /** Which of the killed texts the last key inserted, if it did. */
  yanked: number | undefined;
  /** What the history is being searched for. */
  searchPrefix: string | undefined;
  /** The row of the cursor, counted from the prompt's first. */
  #row = 0;

  constructor(owner: BaseInterface) {
    this.#owner = owner;
  }

  positionAt(index: number): Position {
    const owner = this.#owner;
    return positionAfter(owner._prompt + owner.line.slice(0, index), owner.columns, owner.tabSize);
  }

  redraw(): void {
    const owner = this.#owner;
    const { output } = owner;
    const end = this.positionAt(owner.line.length);
    const cursor = this.positionAt(owner.cursor);
    moveCursor(output, 0, -this.#row);
    cursorTo(output, 0);
    clearScreenDown(output);
    owner._writeToOutput(owner._prompt + owner.line);
    // A terminal does not start the next row until something is written there.
    if (end.cols === 0) owner._writeToOutput(' ');
    cursorTo(output, cursor.cols);
    moveCursor(output, 0, cursor.rows - end.rows);
    this.#row = cursor.rows;
  }

  clearScreen(): void {
    cursorTo(this.#owner.output, 0, 0);
    clearScreenDown(this.#owner.output);
    this.redraw();
  }

  moveTo(index: number): void {
    const owner = this.#owner;
    const from = this.positionAt(owner.cursor);
    owner.cursor = Math.max(0, Math.min(index, owner.line.length));
    const to = this.positionAt(owner.cursor);
    if (from.rows === to.rows) moveCursor(owner.output, to.cols - from.cols, 0);
    else this.redraw();
  }

  /** Leaves the line on the screen, and starts an empty one below. */
  startLine(): void {
    const owner = this.#owner;
    this.moveTo(owner.line.length);
    owner._writeToOutput('\r\n');
    owner.line = '';
    owner.cursor = this.#row = this.#undoable.length = this.#redoable.length = 0;
  }

  insert(text: string): void {
    const owner = this.#owner;
    if (owner.cursor < owner.line.length) {
      this.replace(owner.cursor, owner.cursor, text);
      return;
    }
    this.#checkpoint();
    owner.line += text;
    owner.cursor += text.length;
    // Pasted text is only echoed: measuring the line for each of its characters would take quadratic time.
    const row = owner.isCompletionEnabled ? this.positionAt(owner.cursor) : undefined;
    if (row && row.cols === 0 && row.rows > this.#row) {
      this.redraw();
    } else {
      owner._writeToOutput(text);
      this.#row = row?.rows ?? this.#row;
    }
  }

  replace(start: number, end: number, text: string): void {
    const { line } = this.#owner;
    if (start === end && text === '') return;
    this.#checkpoint();
    this.#show([line.slice(0, start) + text + line.slice(end), start + text.length]);
  }

  /** Deletes from the cursor to `index`, on either side of it. */
  deleteTo(index: number): string {
    const { line, cursor } = this.#owner;
    const [start, end] = index < cursor ? [index, cursor] : [cursor, index];
    this.replace(start, end, '');
    return line.slice(start, end);
  }

  killTo(index: number): void {
    const text = this.deleteTo(index);
    if (text !== '' && text !== this.#killed[0] && this.#killed.unshift(text) > KILL_RING_SIZE) this.#killed.pop();
  }

  yank(): void {
    if (this.#killed.length === 0) return;
    this.yanked = 0;
    this.insert(this.#killed[0]);
  }

  /** Swaps what was just yanked for what was killed before it. */
  yankOlder(): void {
    if (this.yanked === undefined) return;
    const { cursor } = this.#owner;
    const start = cursor - this.#killed[this.yanked].length;
    this.yanked = (this.yanked + 1) % this.#killed.length;
    this.replace(start, cursor, this.#killed[this.yanked]);
  }

  undo(): void {
    this.#travel(this.#undoable, this.#redoable);
  }

  redo(): void {
    this.#travel(this.#redoable, this.#undoable);
  }

  recall(step: 1 | -1): void {
    const line = recall(this.#owner, step, this.searchPrefix ?? '');
    if (line !== undefined) this.replace(0, this.#owner.line.length, line);
  }

  get characterBefore(): number {
    const { line, cursor } = this.#owner;
    return Math.max(0, cursor - ((line.codePointAt(cursor - 2) ?? 0) > 0xffff ? 2 : 1));
  }

  get characterAfter(): number {
    const { line, cursor } = this.#owner;
    return Math.min(line.length, cursor + ((line.codePointAt(cursor) ?? 0) > 0xffff ? 2 : 1));
  }

  /** A word is a run of word characters or of symbols, with the space that follows it. */
  get wordBefore(): number {
    const { line, cursor } = this.#owner;
    let index = line.slice(0, cursor).trimEnd().length;
    const kind = kindOf(line.charAt(index - 1));
    while (index > 0 && kindOf(line[index - 1]) === kind) index--;
    return index;
  }

  get wordAfter(): number {
    const { line, cursor } = this.#owner;
    let index = cursor;
    const kind = kindOf(line.charAt(index));
    while (index < line.length && kindOf(line[index]) === kind) index++;
    return line.length - line.slice(index).trimStart().length;
  }

  #checkpoint(): void {
    if (this.#undoable.push([this.#owner.line, this.#owner.cursor]) > UNDO_DEPTH) this.#undoable.shift();
  }

  #travel(from: Snapshot[], to: Snapshot[]): void {
    const snapshot = from.pop();
    if (snapshot === undefined) return;
    to.push([this.#owner.line, this.#owner.cursor]);
    this.#show(snapshot);
  }

  #show(snapshot: Snapshot): void {
    [this.#owner.line, this.#owner.cursor] = snapshot;
    this.redraw();
  }
}
