// inspector.Session, within one thread.

import { ERR_NOT_IMPLEMENTED } from '../../core/errors/common';
import { checkFunction, checkObject, checkString } from '../../core/errors/validate';
import { EventEmitter } from '../../core/events/emitter';
import { ERR_INSPECTOR_ALREADY_CONNECTED, ERR_INSPECTOR_NOT_CONNECTED } from './errors';
import { type Params, Profilers } from './profilers';

export class Session extends EventEmitter {
  #profilers: Profilers | undefined;

  connect(): void {
    if (this.#profilers) throw ERR_INSPECTOR_ALREADY_CONNECTED();
    this.#profilers = new Profilers((method, params) => {
      const message = { method, params };
      this.emit(method, message);
      this.emit('inspectorNotification', message);
    });
  }

  connectToMainThread(): never {
    throw ERR_NOT_IMPLEMENTED('session.connectToMainThread()');
  }

  disconnect(): void {
    this.#profilers?.stop();
    this.#profilers = undefined;
  }

  post(method: unknown, second?: unknown, third?: unknown): void {
    checkString(method, 'method');
    const [params, callback] = typeof second === 'function' && !third ? [undefined, second] : [second, third];
    if (params) checkObject(params, 'params');
    if (callback) checkFunction(callback, 'callback');
    const done = callback as ((error: unknown, result?: object) => void) | undefined;
    if (!this.#profilers) throw ERR_INSPECTOR_NOT_CONNECTED();

    const { commands } = this.#profilers;
    if (!Object.hasOwn(commands, method)) {
      const error = ERR_NOT_IMPLEMENTED(`The inspector's ${method}`);
      // A command that fails is otherwise silent, and the script would wait for events that never come.
      if (!done) throw error;
      done(error);
      return;
    }
    let result: object | undefined;
    try {
      result = commands[method]((params || {}) as Params);
    } catch (error) {
      if (done) done(error);
      else if ((error as { code?: string })?.code !== 'ERR_INSPECTOR_COMMAND') throw error;
      return;
    }
    if (done) done(null, result ?? {});
  }
}
