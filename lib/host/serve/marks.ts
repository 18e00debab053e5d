// Puts a mark in each request's async context, by which src/connection/block_tracer.cc tells whose work blocks the loop.

import { contextWith } from '../../core/async/local-storage';
import { enterContext } from '../../core/loop/context';
import { type RequestMark, serving } from '../../core/process/serving';
import { now } from '../../native/loop';
import { traceBlocks } from '../../native/serve';

const KEY = {};

// How long a handler is taken to work on for a client that has gone.
const ABANDONED_WORK = 10_000;

// Pooled connections keep the context in which they were opened, so a mark must not hold its request.
class Mark implements RequestMark {
  answeredAt = 0;

  constructor(
    readonly method: string | undefined,
    readonly target: string,
  ) {}

  enter(): void {
    enterContext(contextWith(KEY, this));
  }

  onAnswered(): void {
    this.answeredAt = now();
  }

  onAbandoned(): void {
    this.answeredAt = now() + ABANDONED_WORK;
  }
}

export function markRequests(): void {
  if (traceBlocks(KEY)) serving.markRequest = (method, target) => new Mark(method, target);
}
