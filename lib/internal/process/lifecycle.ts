// How a program ends.

import { print } from '../../native/bootstrap';
import * as native from '../../native/loop';
import type { RejectionListener } from '../loop/rejections';

export function onUncaught(error: unknown, excerpt: string): void {
  print(`${excerpt}\n${error instanceof Error ? error.stack : String(error)}`);
  native.stop(1);
}

export const rejectionListener: RejectionListener = {
  unhandled: (_promise, reason) => onUncaught(reason, native.sourceExcerpt(reason)),
  handledLate() {},
};

export function onIdle(): void {}

export function onFinish(): void {
  native.stop(Number(process.exitCode ?? 0));
}
