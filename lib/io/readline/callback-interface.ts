import { callableClass } from '../../core/classes/callable';
import { checkAbortSignal } from '../../core/errors/validate';
import type { CompletionCallback, Completions } from './completion';
import { ask, BaseInterface, type InterfaceArguments, initInterface } from './interface';
import { askForPromise, type QuestionOptions } from './promise-interface';

type Answer = (line: string) => void;

class InterfaceMembers extends BaseInterface {
  question(query: string, options?: QuestionOptions | Answer, callback?: Answer): void {
    const answer = typeof options === 'function' ? options : callback;
    const signal = typeof options === 'function' ? undefined : options?.signal;
    checkAbortSignal(signal, 'options.signal');
    if (typeof answer === 'function' && !signal?.aborted) ask(this, query, signal, { answer });
  }

  /** A completer that declares two parameters answers through the second. */
  override _complete(text: string, callback: CompletionCallback): void {
    if (this.completer?.length === 2) this.completer(text, callback);
    else callback(null, this.completer?.(text) as Completions);
  }
}

Object.defineProperty(InterfaceMembers.prototype.question, Symbol.for('nodejs.util.promisify.custom'), {
  value: function question(this: InterfaceMembers, query: string, options?: QuestionOptions): Promise<string> {
    return askForPromise(this, query, options);
  },
});

export const Interface = callableClass(function Interface(
  this: InterfaceMembers,
  ...args: InterfaceArguments
): unknown {
  if (!(this instanceof Interface)) return Reflect.construct(Interface, args);
  initInterface(this, ...args);
}, InterfaceMembers);
