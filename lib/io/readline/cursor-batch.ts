import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkBoolean, checkInteger } from '../../core/errors/validate';
import { nextTick } from '../../core/loop/ticks';
import { isWritable } from '../../streams/node/status';
import { CLEAR_SCREEN_DOWN, codeToClearLine, codeToMove, codeToPlace, type Output } from './cursor';

/** Collects cursor actions, and writes them together on commit(). */
export class Readline {
  readonly #output: Output;
  readonly #autoCommit: boolean;
  #pending = '';

  constructor(stream: Output, options: { autoCommit?: boolean } | undefined = undefined) {
    if (!isWritable(stream)) throw ERR_INVALID_ARG_TYPE('stream', 'Writable', stream);
    this.#output = stream;
    this.#autoCommit = options?.autoCommit ?? false;
    checkBoolean(this.#autoCommit, 'options.autoCommit');
  }

  cursorTo(x: number, y: number | undefined = undefined): this {
    checkInteger(x, 'x');
    if (y != null) checkInteger(y, 'y');
    return this.#add(codeToPlace(x, y));
  }

  moveCursor(dx: number, dy: number): this {
    if (!dx && !dy) return this;
    checkInteger(dx, 'dx');
    checkInteger(dy, 'dy');
    return this.#add(codeToMove(dx, dy));
  }

  clearLine(direction: number): this {
    checkInteger(direction, 'dir', -1, 1);
    return this.#add(codeToClearLine(direction));
  }

  clearScreenDown(): this {
    return this.#add(CLEAR_SCREEN_DOWN);
  }

  commit(): Promise<unknown> {
    const codes = this.#pending;
    this.#pending = '';
    return new Promise((resolve) => this.#output.write(codes, resolve));
  }

  rollback(): this {
    this.#pending = '';
    return this;
  }

  #add(code: string): this {
    if (this.#autoCommit) nextTick(() => this.#output.write(code));
    else this.#pending += code;
    return this;
  }
}
