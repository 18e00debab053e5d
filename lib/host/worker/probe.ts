// Questions that a parent asks about a running worker. They are answered even if it is busy.

import { checkNumber, checkObject } from '../../core/errors/validate';
import type { ResourceId } from '../../native/resource';
import * as native from '../../native/worker';
import { cpuSampling, heapSampling } from '../v8/profiles';
import { snapshotOptions, snapshotStream } from '../v8/snapshot';
import { ERR_WORKER_NOT_RUNNING } from './errors';

type Question<T, Args extends unknown[]> = (worker: ResourceId, answer: native.Answer<T>, ...args: Args) => void;

function profileHandle(finish: () => Promise<string>): object {
  let profile: Promise<string> | undefined;
  const stop = () => {
    profile ??= finish();
    return profile;
  };
  return { stop, [Symbol.asyncDispose]: async () => void (await stop()) };
}

export class Probe {
  readonly #unanswered = new Set<(error: Error) => void>();

  /** `worker` is 0 if it has ended. */
  constructor(private worker: ResourceId) {}

  end(): void {
    native.forgetQuestions(this.worker);
    this.worker = 0;
    for (const reject of this.#unanswered) reject(ERR_WORKER_NOT_RUNNING());
  }

  #ask<T, Args extends unknown[]>(question: Question<T, Args>, ...args: Args): Promise<T> {
    if (this.worker === 0) return Promise.reject(ERR_WORKER_NOT_RUNNING());
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    this.#unanswered.add(reject);
    const answer: native.Answer<T> = (error, value) => {
      this.#unanswered.delete(reject);
      if (error) reject(error);
      else resolve(value);
    };
    question(this.worker, answer, ...args);
    return promise;
  }

  heapSnapshot(options: unknown): Promise<object> {
    return this.#ask(native.heapSnapshot, snapshotOptions(options)).then(snapshotStream);
  }

  async heapStatistics(): Promise<object> {
    const figures = Object.fromEntries(await this.#ask(native.heapFigures));
    return { ...figures, does_zap_garbage: Boolean(figures.does_zap_garbage) };
  }

  cpuUsage(previous: unknown): Promise<NodeJS.CpuUsage> {
    const since = (previous || { user: 0, system: 0 }) as NodeJS.CpuUsage;
    checkObject(since, 'prev');
    checkNumber(since.user, 'prev.user', 0, Number.MAX_SAFE_INTEGER);
    checkNumber(since.system, 'prev.system', 0, Number.MAX_SAFE_INTEGER);
    return this.#ask(native.cpuUsage).then(([user, system]) => ({
      user: user - since.user,
      system: system - since.system,
    }));
  }

  cpuProfile(options: unknown): Promise<object> {
    const started = this.#ask(native.startCpuProfile, cpuSampling(options));
    return started.then((id) => profileHandle(() => this.#ask(native.stopCpuProfile, id)));
  }

  heapProfile(options: unknown): Promise<object> {
    const started = this.#ask(native.startHeapProfile, heapSampling(options));
    return started.then(() => profileHandle(() => this.#ask(native.stopHeapProfile)));
  }
}
