import { checkAbortSignal } from '../../core/errors/validate';
import { abortErrorOf } from '../../core/events/abort-listener';
import type { CompletionCallback, Completions } from './completion';
import { ask, BaseInterface, type InterfaceArguments, initInterface } from './interface';

export interface QuestionOptions {
  signal?: AbortSignal | undefined;
}

export function askForPromise(
  owner: BaseInterface,
  query: string,
  options: QuestionOptions | undefined,
): Promise<string> {
  return new Promise((answer, reject) => {
    const signal = options?.signal;
    checkAbortSignal(signal, 'options.signal');
    if (signal?.aborted) throw abortErrorOf(signal);
    ask(owner, query, signal, { answer, reject, onAbort: () => reject(abortErrorOf(signal as AbortSignal)) });
  });
}

export class Interface extends BaseInterface {
  constructor(...args: InterfaceArguments) {
    super();
    initInterface(this, ...args);
  }

  question(query: string, options: QuestionOptions | undefined = undefined): Promise<string> {
    return askForPromise(this, query, options);
  }

  override async _complete(text: string, callback: CompletionCallback): Promise<void> {
    let completions: unknown;
    try {
      completions = await this.completer?.(text);
    } catch (error) {
      return callback(error);
    }
    callback(null, completions as Completions);
  }
}
