import { exposeInterface } from '../../core/classes/web-interface';
import { ERR_ILLEGAL_CONSTRUCTOR } from '../../core/errors/common';
import { lazy } from '../../core/library/lazy';

const os = lazy(() => require(import('../../io/os/public')).os);
const kInternal = Symbol('internal');

export class Navigator {
  #languages: readonly string[] | undefined;

  constructor(key?: symbol) {
    if (key !== kInternal) throw ERR_ILLEGAL_CONSTRUCTOR();
  }

  get hardwareConcurrency(): number {
    return os().availableParallelism();
  }

  get language(): string {
    return this.languages[0];
  }

  get languages(): readonly string[] {
    this.#languages ??= Object.freeze([new Intl.DateTimeFormat().resolvedOptions().locale]);
    return this.#languages;
  }

  get locks(): object {
    return require(import('../worker/locks')).locks;
  }

  get platform(): string {
    return `Linux ${os().machine()}`;
  }

  /** Packages choose their code for Node by this. */
  get userAgent(): string {
    return `Node.js/${process.versions.node.split('.')[0]}`;
  }
}
exposeInterface(Navigator, 'Navigator');

export const navigator = new Navigator(kInternal);
