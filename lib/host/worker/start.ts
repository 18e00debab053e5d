// The first thing that a worker's realm runs.

import { lazy } from '../../core/library/lazy';
import { Endpoint } from '../../core/messaging/endpoint';
import { openPort } from '../../core/messaging/port';
import { ERR_WORKER_UNSUPPORTED_OPERATION, thread } from '../../core/process/thread';
import * as native from '../../native/worker';
import { Readable } from '../../streams/node/readable';
import { setParent } from '../process/parent';
import { self } from '../process/self';
import { listenAt } from './direct';
import type { Entry, Greeting, Notice } from './protocol';
import { StdioLink } from './stdio';

const thrown = lazy(() => require(import('./thrown')));

const WHOLE_PROCESS = ['abort', 'chdir', 'setuid', 'seteuid', 'setgid', 'setegid', 'setgroups', 'initgroups'];

function refusal(operation: string): () => never {
  const refuse = () => {
    throw ERR_WORKER_UNSUPPORTED_OPERATION(operation);
  };
  return Object.assign(refuse, { disabled: true });
}

function restrictProcess(): void {
  const hasChannel = Boolean(process.env.NODE_CHANNEL_FD);
  for (const name of hasChannel ? [...WHOLE_PROCESS, 'send', 'disconnect'] : WHOLE_PROCESS)
    Reflect.set(process, name, refusal(`process.${name}()`));
  for (const name of hasChannel ? ['channel', 'connected'] : [])
    Object.defineProperty(process, name, { get: refusal(`process.${name}`), configurable: true });
  Object.defineProperty(process, 'title', { value: process.title, writable: true });
}

function connectToParent({ ends, hasStdin }: Greeting): Endpoint {
  const control = Endpoint.listening<Notice & { kind: 'data' | 'drain' }>(ends.control, (notice) =>
    stdio.receive(notice),
  );
  const stdio = new StdioLink(control, true);
  setParent({
    openInput: () => (hasStdin ? stdio.readable(0) : Readable.from([], { objectMode: false })),
    openOutput: (fd) => stdio.writable(fd),
    flush: () => stdio.flush(),
    report: (error) => control.post({ kind: 'error', thrown: thrown().packThrown(error) } satisfies Notice),
  });
  return control;
}

/** Returns what the worker is to run, and a function that tells the parent that it is about to. */
export function joinParent(): { entry: Entry; goOnline(): void } {
  thread.isMain = false;
  const greeting = native.takeGreeting() as Greeting;
  const { name, workerData, limits, environmentData, ends } = greeting;
  thread.id = greeting.id;
  const control = connectToParent(greeting);
  Object.assign(self, { name, workerData, limits, environmentData, parentPort: openPort(ends.parent) });
  listenAt(ends.direct);
  restrictProcess();
  if (greeting.trackDescriptors) native.trackDescriptors((message) => process.emitWarning(message));
  if (greeting.isWebStyle) require(import('./web-scope')).installWebScope();
  return { entry: greeting.entry, goOnline: () => control.post({ kind: 'online' } satisfies Notice) };
}
