// process.stdin, stdout and stderr. Each stream is made on first use, and printing a line does not need one.

import { lazy } from '../../core/library/lazy';
import { debugging } from '../../core/process/debugging';
import { lastWriters } from '../../core/process/last-writes';
import { serving } from '../../core/process/serving';
import { thread } from '../../core/process/thread';
import { limitWaiting, stopServing } from '../../native/ending';
import * as native from '../../native/stdio';
import { DescriptorKind } from '../../native/stdio';
import { sendAllQueued } from '../../native/stream';
import type { Writable } from '../../streams/node/writable';
import { parent } from './parent';

const streams = lazy(() => require(import('./stdio-streams')));
const outsideWrites = lazy(() => require(import('../../streams/node/outside-write')));

const outputs: (Writable | undefined)[] = [];
const kinds: (DescriptorKind | undefined)[] = [];

function output(fd: 1 | 2): Writable {
  outputs[fd] ??= (parent ?? streams()).openOutput(fd);
  return outputs[fd];
}

const getters = {
  stdin: lazy(() => (parent ?? streams()).openInput()),
  stdout: () => output(1),
  stderr: () => output(2),
};

export function defineStdio(): void {
  for (const [name, get] of Object.entries(getters)) {
    Object.defineProperty(process, name, { get, enumerable: true, configurable: true });
  }
}

/** Whether `writeDirectly()` may be used: no script has seen or replaced the stream, and it is not a terminal. */
export function canWriteDirectly(fd: 1 | 2): boolean {
  const name = fd === 1 ? 'stdout' : 'stderr';
  if (outputs[fd] || parent || Object.getOwnPropertyDescriptor(process, name)?.get !== getters[name]) return false;
  kinds[fd] ??= native.descriptorKind(fd);
  return kinds[fd] !== DescriptorKind.Terminal && kinds[fd] !== DescriptorKind.Unusable;
}

/** For the console, which ignores failures. The stream is made only if the reader is behind. */
export function writeDirectly(fd: 1 | 2, text: string): void {
  const rest = native.writeWithoutWaiting(fd, kinds[fd] === DescriptorKind.File || serving.relaysOutput, text);
  if (rest) streams().writeQuietly(output(fd), new Uint8Array(rest));
}

const isInsideWrite = (stream: Writable | undefined) => stream?._writableState.writing && stream._writableState.sync;

/** Runs a script that a timeout or SIGINT may stop. Stopped inside a write, its stream would never write again. */
export function keepingOutputs<T>(run: () => T): T {
  const wasInside = outputs.map(isInsideWrite);
  try {
    return run();
  } finally {
    for (const [fd, stream] of outputs.entries()) {
      if (stream && isInsideWrite(stream) && !wasInside[fd]) outsideWrites().finishOutsideWrite(stream);
    }
  }
}

/** Makes the streams that the console has so far done without. */
export function makeUsedOutputs(): void {
  for (const fd of [1, 2] as const) if (kinds[fd] !== undefined) output(fd);
}

/**
 * Comes before an ending process waits for the reader of its output, so that no client waits with it.
 * After a crash, that wait is limited too.
 */
export function leaveNetwork(hasCrashed: boolean): void {
  for (const writer of lastWriters) writer.writeBeforeExit();
  sendAllQueued();
  // A debugger's connection must outlast the others, which are closed when it has left.
  if (!thread.isMain || debugging.isAttached?.()) return;
  if (hasCrashed) limitWaiting();
  if (hasCrashed || outputs.some((stream) => stream?.writableLength)) stopServing();
}

/** Before the process ends or is replaced: delivers what is waiting, and ends raw mode. */
export function settleStdio(): void {
  if (parent) {
    parent.flush();
    return;
  }
  for (const [fd, stream] of outputs.entries()) if (stream) streams().deliverWaiting(fd, stream);
  native.restoreTerminal();
}
