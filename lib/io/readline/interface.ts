// What the interfaces of node:readline and node:readline/promises share. Packages call and replace some of
// the members whose names start with an underscore, such as _writeToOutput() to hide a password.

import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkAbortSignal, checkArray, checkNumber, checkString, checkUint32 } from '../../core/errors/validate';
import { addAbortListener } from '../../core/events/abort-listener';
import { EventEmitter, initEmitter, type Listener } from '../../core/events/emitter';
import { iterateEvents } from '../../core/events/once';
import { nextTick } from '../../core/loop/ticks';
import { type CompletionCallback, complete } from './completion';
import type { Output } from './cursor';
import { Editor } from './editor';
import { ERR_USE_AFTER_CLOSE } from './errors';
import { remember } from './history';
import { runKey } from './keymap';
import { ESCAPE_CODE_TIMEOUT, emitKeypressEvents } from './keypress';
import type { Key } from './keys';
import type { Position } from './layout';
import { LINE_BREAK, LineSplitter } from './lines';

type Input = EventEmitter & { pause(): void; resume(): void; isRaw?: boolean; setRawMode?(isRaw: boolean): void };
type Screen = Output & EventEmitter & { isTTY?: boolean; columns?: number };
export type Completer = (line: string, callback?: CompletionCallback) => unknown;

export interface InterfaceOptions {
  input: Input;
  output?: Screen | null | undefined;
  completer?: Completer | undefined;
  terminal?: boolean | undefined;
  history?: string[];
  historySize?: number;
  removeHistoryDuplicates?: boolean;
  prompt?: string;
  crlfDelay?: number;
  escapeCodeTimeout?: number;
  tabSize?: number;
  signal?: AbortSignal;
}
export type InterfaceArguments = [
  input: InterfaceOptions | Input,
  output?: Screen,
  completer?: Completer,
  terminal?: boolean,
];

interface Question {
  answer(line: string): void;
  /** Called when the user gives up with Ctrl+C or Ctrl+D. */
  reject?(error: Error): void;
  outerPrompt: string;
}

const SHORTEST_CRLF_DELAY = 100;
const BUFFERED_LINES = 1024;
const kSession = Symbol('kSession');

class LineSession {
  readonly editor: Editor;
  readonly lines = new LineSplitter();
  readonly isDumb = process.env.TERM === 'dumb';
  question: Question | undefined;
  lastKeyName: string | undefined;
  iterator: AsyncIterableIterator<string> | undefined;

  constructor(owner: BaseInterface) {
    this.editor = new Editor(owner);
  }
}

export abstract class BaseInterface extends EventEmitter {
  declare [kSession]: LineSession;
  declare input: Input;
  declare output: Screen | null | undefined;
  declare completer: Completer | undefined;
  declare terminal: boolean;
  declare line: string;
  declare cursor: number;
  declare history: string[];
  declare historyIndex: number;
  declare historySize: number;
  declare removeHistoryDuplicates: boolean;
  declare crlfDelay: number;
  declare escapeCodeTimeout: number;
  declare tabSize: number;
  declare isCompletionEnabled: boolean;
  declare paused: boolean | undefined;
  declare closed: boolean | undefined;
  declare _prompt: string;

  abstract _complete(text: string, callback: CompletionCallback): void;

  get columns(): number {
    return this.output?.columns || Number.POSITIVE_INFINITY;
  }

  setPrompt(prompt: string): void {
    this._prompt = prompt;
  }

  getPrompt(): string {
    return this._prompt;
  }

  prompt(preserveCursor?: boolean): void {
    if (this.paused) this.resume();
    if (!this.terminal || this[kSession].isDumb) {
      this._writeToOutput(this._prompt);
      return;
    }
    if (!preserveCursor) this.cursor = 0;
    this._refreshLine();
  }

  pause(): this | undefined {
    checkOpen(this);
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  }

  resume(): this | undefined {
    checkOpen(this);
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  }

  close(): void {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this._setRawMode(false);
    this.closed = true;
    this.emit('close');
  }

  write(data?: string | Buffer | null, key?: Key): void {
    checkOpen(this);
    if (this.paused) this.resume();
    if (this.terminal) this._ttyWrite(data, key);
    else this._normalWrite(data);
  }

  getCursorPos(): Position {
    return this[kSession].editor.positionAt(this.cursor);
  }

  clearLine(): void {
    this[kSession].editor.startLine();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  [Symbol.asyncIterator](): AsyncIterableIterator<string> {
    const options = { close: ['close'], highWaterMark: BUFFERED_LINES };
    this[kSession].iterator ??= iterateEvents(this, 'line', options, ([line]) => line as string);
    return this[kSession].iterator;
  }

  _getCursorPos(): Position {
    return this.getCursorPos();
  }

  _moveCursor(distance: number): void {
    this[kSession].editor.moveTo(this.cursor + distance);
  }

  _insertString(text: string): void {
    this[kSession].editor.insert(text);
  }

  _refreshLine(): void {
    this[kSession].editor.redraw();
  }

  _writeToOutput(text: string): void {
    checkString(text, 'stringToWrite');
    this.output?.write(text);
  }

  _setRawMode(isRaw: boolean): boolean | undefined {
    const wasRaw = this.input.isRaw;
    this.input.setRawMode?.(isRaw);
    return wasRaw;
  }

  _abandon(reason: Error): void {
    this.close();
    this[kSession].question?.reject?.(reason);
  }

  _onLine(line: string): void {
    const question = takeQuestion(this);
    if (question) question.answer(line);
    else this.emit('line', line);
  }

  _normalWrite(chunk: string | Buffer | null | undefined): void {
    if (chunk === undefined) return;
    for (const line of this[kSession].lines.split(chunk as Buffer, this.crlfDelay)) this._onLine(line);
  }

  _ttyWrite(data: string | Buffer | null | undefined, given?: Key): void {
    const key = given ?? {};
    const session = this[kSession];
    const { editor, lines, lastKeyName } = session;
    session.lastKeyName = key.name;
    const followsReturn = lines.followsReturn(this.crlfDelay);
    if (runKey(key, editor, this, session.isDumb)) return;

    if (key.name === 'return' || key.name === 'enter') {
      if (key.name === 'return') lines.noteReturn();
      if (key.name === 'return' || !followsReturn) submit(this);
    } else if (key.name === 'tab' && this.completer && this.isCompletionEnabled && !session.isDumb) {
      complete(this, editor, lastKeyName === 'tab');
    } else if (data) {
      for (const [index, piece] of String(data).split(LINE_BREAK).entries()) {
        if (index > 0) submit(this);
        if (piece !== '') this._insertString(piece);
      }
    }
  }
}

function checkOpen(owner: BaseInterface): void {
  if (owner.closed) throw ERR_USE_AFTER_CLOSE('readline');
}

function submit(owner: BaseInterface): void {
  const line = remember(owner, owner.line);
  owner.clearLine();
  owner._onLine(line);
}

function takeQuestion(owner: BaseInterface): Question | undefined {
  const { question } = owner[kSession];
  if (question === undefined) return undefined;
  owner[kSession].question = undefined;
  owner.setPrompt(question.outerPrompt);
  return question;
}

/** While one question is open, another only repeats its prompt. */
export function ask(
  owner: BaseInterface,
  query: string,
  signal: AbortSignal | undefined,
  handlers: Omit<Question, 'outerPrompt'> & { onAbort?(): void },
): void {
  checkOpen(owner);
  const session = owner[kSession];
  if (session.question === undefined) {
    const onAbort = () => {
      if (session.question !== question) return;
      takeQuestion(owner);
      owner.clearLine();
      handlers.onAbort?.();
    };
    const listening = signal && addAbortListener(signal, onAbort);
    const released =
      <T>(handler: ((value: T) => void) | undefined) =>
      (value: T) => {
        listening?.[Symbol.dispose]();
        handler?.(value);
      };
    const question = {
      answer: released(handlers.answer),
      reject: released(handlers.reject),
      outerPrompt: owner._prompt,
    };
    session.question = question;
    owner.setPrompt(query);
  }
  owner.prompt();
}

function configure(owner: BaseInterface, options: InterfaceOptions): void {
  const { completer, history = [], historySize = 30, tabSize = 8, escapeCodeTimeout = ESCAPE_CODE_TIMEOUT } = options;
  if (completer !== undefined && typeof completer !== 'function') throw ERR_INVALID_ARG_VALUE('completer', completer);
  if (!Number.isFinite(escapeCodeTimeout)) throw ERR_INVALID_ARG_VALUE('input.escapeCodeTimeout', escapeCodeTimeout);
  checkArray(history, 'history');
  checkNumber(historySize, 'historySize', 0);
  checkUint32(tabSize, 'tabSize', 1);
  checkAbortSignal(options.signal, 'options.signal');
  Object.assign(owner, {
    input: options.input,
    output: options.output,
    terminal: Boolean(options.terminal ?? options.output?.isTTY),
    completer,
    line: '',
    cursor: 0,
    history,
    historyIndex: -1,
    historySize,
    removeHistoryDuplicates: Boolean(options.removeHistoryDuplicates),
    crlfDelay: Math.max(SHORTEST_CRLF_DELAY, options.crlfDelay || 0),
    escapeCodeTimeout,
    tabSize,
    isCompletionEnabled: true,
    _prompt: options.prompt ?? '> ',
  });
}

export function initInterface(owner: BaseInterface, ...[first, output, completer, terminal]: InterfaceArguments): void {
  const options = (first as InterfaceOptions)?.input
    ? (first as InterfaceOptions)
    : { input: first as Input, output, completer, terminal };
  initEmitter(owner, undefined);
  configure(owner, options);
  owner[kSession] = new LineSession(owner);

  const listenUntilClose = (emitter: EventEmitter, name: string, listener: Listener) => {
    emitter.on(name, listener);
    owner.once('close', () => emitter.removeListener(name, listener));
  };
  const { input } = owner;
  listenUntilClose(input, 'error', (error: unknown) => owner.emit('error', error));
  if (owner.terminal) {
    emitKeypressEvents(input, owner);
    listenUntilClose(input, 'keypress', (text: string | undefined, key: Key) => owner._ttyWrite(text, key));
    if (owner.output) listenUntilClose(owner.output, 'resize', () => owner._refreshLine());
    owner._setRawMode(true);
  } else {
    listenUntilClose(input, 'data', (chunk: Buffer) => owner._normalWrite(chunk));
  }
  listenUntilClose(input, 'end', () => {
    const rest = owner.terminal ? owner.line : owner[kSession].lines.end();
    if (rest) owner.emit('line', rest);
    owner.close();
  });

  const { signal } = options as InterfaceOptions;
  if (signal?.aborted) nextTick(() => owner.close());
  else if (signal) owner.once('close', addAbortListener(signal, () => owner.close())[Symbol.dispose]);
  input.resume();
}
