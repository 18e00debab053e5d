// A REPL over a readline interface: it gathers lines into inputs, evaluates them in turn, and prints the outcome.

import { AsyncLocalStorage } from '../../core/async/local-storage';
import { ERR_INVALID_STATE } from '../../core/errors/common';
import { checkFunction, checkNumber } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { withoutContext } from '../../core/loop/context';
import { nextTick } from '../../core/loop/ticks';
import { shouldColorize } from '../../core/util/colorize';
import { inspect } from '../../core/util/inspect';
import { keepingOutputs } from '../../host/process/stdio';
import { addUncaughtExceptionCaptureCallback } from '../../host/process/uncaught';
import { Interface } from '../../io/readline/callback-interface';
import type { CompletionCallback } from '../../io/readline/completion';
import type { Completer, InterfaceOptions } from '../../io/readline/interface';
import type { Key } from '../../io/readline/keys';
import { type Command, standardCommands } from './commands';
import { completeInput } from './completion';
import { type Context, defineLatest, prepareContext } from './context';
import { ERR_INVALID_REPL_EVAL_CONFIG, ERR_SCRIPT_EXECUTION_INTERRUPTED } from './errors';
import { evaluate } from './evaluator';
import { keepHistoryIn } from './history-file';
import { MARK_PASTES, PasteReader, STOP_MARKING_PASTES } from './paste';
import { Recoverable } from './syntax';
import { describeThrown } from './thrown';

export const REPL_MODE_SLOPPY = Symbol('repl-sloppy');
export const REPL_MODE_STRICT = Symbol('repl-strict');

type Done = (error: unknown, result?: unknown) => void;
type Eval = (this: REPLServer, code: string, context: Context, name: string, done: Done) => void;
type Writer = (this: REPLServer, value: unknown) => string;
type HistoryCallback = (error: Error | null, server: REPLServer) => void;

export interface ReplOptions extends Partial<InterfaceOptions> {
  socket?: InterfaceOptions['input'] & InterfaceOptions['output'];
  eval?: Eval;
  writer?: Writer;
  useColors?: boolean;
  useGlobal?: boolean;
  ignoreUndefined?: boolean;
  replMode?: symbol;
  breakEvalOnSigint?: boolean;
  handleError?(error: unknown): unknown;
}

interface HistoryOptions {
  filePath?: string | undefined;
  size?: number | undefined;
  removeHistoryDuplicates?: boolean;
  onHistoryFileLoaded?: HistoryCallback;
}

export const writer = Object.assign((value: unknown): string => inspect(value, writer.options), {
  options: { ...inspect.defaultOptions, showProxy: true },
});

/** An error that nothing catches goes to the REPL whose input led to it. */
const owners = lazy(() => {
  const storage = new AsyncLocalStorage<REPLServer>();
  addUncaughtExceptionCaptureCallback((error: unknown) => storage.getStore()?._handleUncaught(error));
  return storage;
});

function streamsOf({ input, output, socket }: ReplOptions): Pick<InterfaceOptions, 'input' | 'output'> {
  return { input: input ?? socket ?? process.stdin, output: output ?? socket ?? process.stdout } as InterfaceOptions;
}

export class REPLServer extends Interface {
  context!: Context;
  commands: Record<string, Command>;
  eval: Eval;
  writer: Writer;
  useColors: boolean;
  useGlobal: boolean;
  ignoreUndefined: boolean;
  breakEvalOnSigint: boolean;
  replMode: symbol;
  editorMode = false;
  last: unknown;
  lastError: unknown;
  underscoreAssigned = false;
  underscoreErrAssigned = false;
  /** What `.save` writes. */
  lines: string[] = [];

  readonly #handleError: ReplOptions['handleError'];
  readonly #pastes = new PasteReader((text) => this.#insertPasted(text));
  /** The lines of an unfinished input, and the history from before them. */
  #buffered: string[] = [];
  #earlierHistory: string[] = [];
  /** Set while an input awaits. Lines that come meanwhile are queued. */
  #stopAwaiting: (() => void) | undefined;
  #queued: string[] = [];
  #firstPrompt: string;
  #inputCount = 0;
  #exitsOnInterrupt = false;

  constructor(given: string | ReplOptions = {}) {
    const options = typeof given === 'string' ? { prompt: given } : given;
    if (options.breakEvalOnSigint && options.eval) throw ERR_INVALID_REPL_EVAL_CONFIG();
    if (options.handleError !== undefined) checkFunction(options.handleError, 'options.handleError');
    super({ ...options, ...streamsOf(options) });
    this.completer ??= ((text, done) => this.#complete(text, done as CompletionCallback)) satisfies Completer;
    this.eval = options.eval ?? this.#evaluateScript;
    this.useColors = Boolean(options.useColors ?? (this.terminal && shouldColorize(this.#screen)));
    const colored: Writer = (value) => inspect(value, { ...writer.options, colors: true });
    this.writer = options.writer ?? (this.useColors ? colored : writer);
    this.useGlobal = Boolean(options.useGlobal);
    this.ignoreUndefined = Boolean(options.ignoreUndefined);
    this.breakEvalOnSigint = Boolean(options.breakEvalOnSigint);
    this.replMode = options.replMode ?? REPL_MODE_SLOPPY;
    this.commands = standardCommands(this);
    this.#handleError = options.handleError;
    this.#firstPrompt = this.getPrompt();
    this.resetContext();

    this.on('line', (line: string) => (this.#stopAwaiting ? this.#queued.push(line) : this.#takeLine(line)));
    this.on('SIGINT', () => this.#interrupt());
    this.on('SIGCONT', () => this.displayPrompt(true));
    this.on('close', () => this.emit('exit'));
    this.displayPrompt();
  }

  get inputStream(): unknown {
    return this.input;
  }

  get outputStream(): unknown {
    return this.output;
  }

  defineCommand(keyword: string, given: Command | Command['action']): void {
    const command = typeof given === 'function' ? { action: given } : given;
    checkFunction(command?.action, 'cmd.action');
    this.commands[keyword] = command;
  }

  override setPrompt(prompt: string): void {
    this.#firstPrompt = prompt;
    super.setPrompt(prompt);
  }

  displayPrompt(preserveCursor?: boolean): void {
    if (this.closed) return;
    super.setPrompt(this.editorMode ? '' : this.#buffered.length > 0 ? '| ' : this.#firstPrompt);
    this.prompt(preserveCursor);
  }

  clearBufferedCommand(): void {
    this.#buffered = [];
  }

  createContext(): Context {
    return prepareContext(this.useGlobal, this.#screen);
  }

  resetContext(): void {
    this.context = this.createContext();
    this.lines = [];
    const latest = [
      ['_', 'last', 'underscoreAssigned'],
      ['_error', 'lastError', 'underscoreErrAssigned'],
    ] as const;
    for (const [name, field, assigned] of latest) {
      this[assigned] = false;
      const assign = (value: unknown) => {
        if (!this[assigned]) this.print(`Expression assignment to ${name} now disabled.\n`);
        this[field] = value;
        this[assigned] = true;
      };
      defineLatest(this.context, name, () => this[field], assign);
    }
    this.emit('reset', this.context);
  }

  complete(text: string, callback: CompletionCallback): void {
    this._complete(text, callback);
  }

  setupHistory(given: string | HistoryOptions = {}, callback?: HistoryCallback): void {
    const options = typeof given === 'string' ? { filePath: given } : given;
    const { filePath, size = this.historySize, removeHistoryDuplicates = this.removeHistoryDuplicates } = options;
    checkNumber(size, 'size', 0);
    Object.assign(this, { historySize: size, removeHistoryDuplicates });
    if (filePath?.trim()) keepHistoryIn(this, filePath);
    const loaded = options.onHistoryFileLoaded ?? callback;
    if (loaded) nextTick(loaded, null, this);
  }

  /** Input that has ended still gets its answers. */
  override close(): void {
    if (!(this.#stopAwaiting && this.#inputEnded)) super.close();
  }

  /** Uses no private name, since the base class's constructor already gets here. */
  print(text: string): void {
    const screen = this.output as unknown as NodeJS.WritableStream;
    if (screen.writable !== false) screen.write(text);
  }

  override _setRawMode(isRaw: boolean): boolean | undefined {
    if (this.output?.isTTY && process.env.TERM !== 'dumb') this.print(isRaw ? MARK_PASTES : STOP_MARKING_PASTES);
    return super._setRawMode(isRaw);
  }

  override _ttyWrite(data: string | Buffer | null | undefined, key?: Key): void {
    if (this.closed || this.#pastes.take(data, key)) return;
    if (this.editorMode && key?.ctrl && key.name === 'd') {
      const code = [...this.#buffered, this.line].join('\n');
      this.editorMode = false;
      this.clearLine();
      this._evaluateWhole(code);
    } else {
      super._ttyWrite(data, key);
    }
  }

  /** For code that no further line can finish. */
  _evaluateWhole(code: string): void {
    this.clearBufferedCommand();
    this.#evaluate([code], false);
  }

  /** Says whether the error is dealt with. */
  _handleUncaught(error: unknown): boolean {
    if (this.closed && !this.#handleError) return false;
    if (!this.#report(error)) return false;
    if (!this.#stopAwaiting) this.displayPrompt(true);
    return true;
  }

  get #screen(): NodeJS.WritableStream {
    return this.output as unknown as NodeJS.WritableStream;
  }

  get #inputEnded(): boolean {
    return (this.input as { readableEnded?: boolean }).readableEnded === true;
  }

  #complete(text: string, done: CompletionCallback): void {
    done(null, completeInput(this.context, Object.keys(this.commands), text));
  }

  #insertPasted(pasted: string): void {
    const text = pasted.replace(/\n$/, '');
    this.line = this.line.slice(0, this.cursor) + text + this.line.slice(this.cursor);
    this.cursor += text.length;
    this._refreshLine();
    if (text !== pasted) super._ttyWrite(undefined, { name: 'return' });
  }

  #interrupt(): void {
    const wasEmpty = this.line === '' && this.#buffered.length === 0 && !this.editorMode;
    this.clearLine();
    if (this.#stopAwaiting) {
      this.#queued = [];
      this.#stopAwaiting();
    } else if (wasEmpty && this.#exitsOnInterrupt) {
      this.close();
    } else {
      if (wasEmpty) this.print('(To exit, press Ctrl+C again or Ctrl+D or type .exit)\n');
      this.#exitsOnInterrupt = wasEmpty;
      this.editorMode = false;
      this.clearBufferedCommand();
      this.displayPrompt();
    }
  }

  #takeLine(line: string): void {
    if (this.closed) return;
    this.#exitsOnInterrupt = false;
    const [, keyword, rest] = /^\s*\.(?![.\d])(\S+)\s*(.*)$/.exec(line) ?? [];
    if (this.editorMode) {
      this.#buffered.push(line);
    } else if (keyword && this.commands[keyword]) {
      try {
        this.commands[keyword].action.call(this, rest.trim());
      } catch (error) {
        this.#fail(error);
      }
    } else if (keyword && this.#buffered.length === 0) {
      this.print('Invalid REPL keyword\n');
      this.displayPrompt();
    } else {
      this.#evaluate([...this.#buffered, line], true);
    }
  }

  #evaluate(lines: string[], mayContinue: boolean): void {
    const code = lines.join('\n');
    const done: Done = (error, ...result) => {
      if (error instanceof Recoverable && mayContinue) {
        if (lines.length === 1) this.#earlierHistory = this.history.slice(1);
        this.#buffered = lines;
        this.displayPrompt();
        return;
      }
      this.clearBufferedCommand();
      if (lines.length > 1 && this.terminal) this.#rememberAsOne(code);
      if (error) return this.#fail(error instanceof Recoverable ? error.err : error);
      if (code.trim() !== '') this.lines.push(code);
      this.#succeed(result);
    };
    try {
      const name = `REPL${++this.#inputCount}`;
      owners().run(this, () => this.eval(`${code}\n`, this.context, name, done));
    } catch (error) {
      this.#fail(error);
    }
  }

  #rememberAsOne(code: string): void {
    this.history = [code, ...this.#earlierHistory].slice(0, this.historySize);
    this.emit('history', this.history);
  }

  #evaluateScript(code: string, context: Context, name: string, done: Done): void {
    if (code.trim() === '') {
      done(null);
      return;
    }
    const fail = (error: unknown) => (error ? done(error) : this.#fail(error));
    const breakOnSigint = this.breakEvalOnSigint;
    // A terminal makes a signal of Ctrl+C only when it is not raw.
    const wasRaw = breakOnSigint && this.terminal && this._setRawMode(false);
    let outcome: ReturnType<typeof evaluate> | { thrown: unknown };
    try {
      const strict = this.replMode === REPL_MODE_STRICT;
      outcome = keepingOutputs(() => evaluate({ code, context, name, strict, breakOnSigint }));
    } catch (thrown) {
      outcome = { thrown };
    }
    if (wasRaw && !this.closed) this._setRawMode(true);
    if ('thrown' in outcome) fail(outcome.thrown);
    else if (Array.isArray(outcome)) done(null, outcome[0]);
    else this.#await(outcome, (result) => done(null, result), fail);
  }

  #await(outcome: Promise<[unknown]>, succeed: (result: unknown) => void, fail: (error: unknown) => void): void {
    const stop = () => settle(() => fail(ERR_SCRIPT_EXECUTION_INTERRUPTED()));
    const settle = (report: () => void) => {
      if (this.#stopAwaiting !== stop) return;
      this.#stopAwaiting = undefined;
      report();
      while (this.#queued.length > 0 && !this.#stopAwaiting) this.#takeLine(this.#queued.shift() as string);
      if (this.#inputEnded) this.close();
    };
    this.#stopAwaiting = stop;
    outcome.then(
      ([result]) => settle(() => succeed(result)),
      (error) => settle(() => fail(error)),
    );
  }

  /** `result` is empty if there is none to show. */
  #succeed(result: unknown[]): void {
    if (result.length > 0 && !(this.ignoreUndefined && result[0] === undefined)) {
      if (!this.underscoreAssigned) this.last = result[0];
      try {
        this.print(`${this.writer(result[0])}\n`);
      } catch (error) {
        this.#fail(error);
        return;
      }
    }
    this.displayPrompt(true);
  }

  #fail(error: unknown): void {
    this.clearBufferedCommand();
    if (!this.#report(error)) {
      withoutContext(() =>
        nextTick(() => {
          throw error;
        }),
      );
    }
    this.displayPrompt(true);
  }

  /** Returns false if `handleError` leaves the error to the process. */
  #report(error: unknown): boolean {
    const verdict = this.#handleError ? this.#handleError(error) : 'print';
    if (verdict === 'unhandled' || verdict === 'ignore') return verdict === 'ignore';
    if (verdict !== 'print') throw ERR_INVALID_STATE("handleError must return 'print', 'ignore' or 'unhandled'");
    if (!this.underscoreErrAssigned) this.lastError = error;
    this.print(describeThrown(error, (value) => this.writer(value)));
    return true;
  }
}
