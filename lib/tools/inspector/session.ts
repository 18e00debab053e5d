// inspector.Session.

import { checkFunction, checkObject, checkString } from '../../core/errors/validate';
import { EventEmitter } from '../../core/events/emitter';
import { nextTick, queueMicrotask } from '../../core/loop/ticks';
import { thread } from '../../core/process/thread';
import * as native from '../../native/inspector';
import { close } from '../../native/resource';
import {
  ERR_INSPECTOR_ALREADY_CONNECTED,
  ERR_INSPECTOR_CLOSED,
  ERR_INSPECTOR_COMMAND,
  ERR_INSPECTOR_NOT_CONNECTED,
  ERR_INSPECTOR_NOT_WORKER,
} from './errors';

type Callback = (error: unknown, result?: object) => void;

interface Connection {
  send(message: string, method: string): void;
  close(): void;
}

interface Message {
  id?: number;
  method: string;
  result?: object;
  error?: { code: number; message: string };
}

/** V8 sends these while it is using a script's record, which turning the debugger off would free. */
const SCRIPT_EVENTS = new Set(['Debugger.scriptParsed', 'Debugger.scriptFailedToParse', 'Debugger.breakpointResolved']);

class OwnThreadConnection implements Connection {
  readonly #id: number;
  #isOpen = true;
  #scriptEventDepth = 0;
  /** What waits for V8 to finish with a script, and all that was asked for after it. */
  #held: (() => void)[] | undefined;

  constructor(listener: (message: Message) => void) {
    this.#id = native.connect((json) => {
      if (!this.#isOpen) return;
      const message: Message = JSON.parse(json);
      const depth = this.#scriptEventDepth;
      if (SCRIPT_EVENTS.has(message.method)) this.#scriptEventDepth++;
      try {
        listener(message);
      } finally {
        this.#scriptEventDepth = depth;
      }
    });
  }

  send(message: string, method: string): void {
    this.#run(() => native.dispatch(this.#id, message), method === 'Debugger.disable');
  }

  close(): void {
    this.#isOpen = false;
    this.#run(() => native.disconnect(this.#id), true);
  }

  #run(step: () => void, endsDebugging: boolean): void {
    if (this.#held) this.#held.push(step);
    else if (endsDebugging && this.#scriptEventDepth > 0) this.#holdUntilNextTick(step);
    else step();
  }

  #holdUntilNextTick(first: () => void): void {
    const held = [first];
    this.#held = held;
    nextTick(() => {
      for (const step of held) step();
      this.#held = undefined;
    });
  }
}

export class Session extends EventEmitter {
  #connection: Connection | undefined;
  #lastId = 0;
  readonly #callbacks = new Map<number, Callback>();

  connect(): void {
    if (this.#connection) throw ERR_INSPECTOR_ALREADY_CONNECTED();
    this.#connection = new OwnThreadConnection((message) => this.#receive(message));
  }

  connectToMainThread(): void {
    if (thread.isMain) throw ERR_INSPECTOR_NOT_WORKER();
    if (this.#connection) throw ERR_INSPECTOR_ALREADY_CONNECTED();
    // A message arrives in the middle of whatever is running, and its listeners must not.
    const id = native.connectToMain((json) => queueMicrotask(() => this.#receive(JSON.parse(json))));
    this.#connection = { send: (message) => native.dispatchToMain(id, message), close: () => close(id) };
  }

  disconnect(): void {
    const connection = this.#connection;
    this.#connection = undefined;
    connection?.close();
    for (const callback of this.#callbacks.values()) nextTick(callback, ERR_INSPECTOR_CLOSED());
    this.#callbacks.clear();
  }

  post(method: unknown, second?: unknown, third?: unknown): void {
    checkString(method, 'method');
    const [params, callback] = typeof second === 'function' && !third ? [undefined, second] : [second, third];
    if (params) checkObject(params, 'params');
    if (callback) checkFunction(callback, 'callback');
    const id = ++this.#lastId;
    const message = JSON.stringify({ id, method, params: params || undefined });
    if (!this.#connection) throw ERR_INSPECTOR_NOT_CONNECTED();
    if (callback) this.#callbacks.set(id, callback as Callback);
    this.#connection.send(message, method);
  }

  #receive(message: Message): void {
    try {
      if (message.id === undefined) {
        this.emit(message.method, message);
        this.emit('inspectorNotification', message);
        return;
      }
      const callback = this.#callbacks.get(message.id);
      this.#callbacks.delete(message.id);
      if (message.error) callback?.(ERR_INSPECTOR_COMMAND(message.error.message, message.error.code));
      else callback?.(null, message.result);
    } catch (error) {
      // V8 is below this call, and takes no exception.
      process.emitWarning(Error.isError(error) ? error : String(error));
    }
  }
}
