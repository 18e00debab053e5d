// What a hook thread runs in place of a script.

import { Endpoint } from '../../core/messaging/endpoint';
import { processEvents } from '../../core/process/emitter';
import { postTo } from '../../native/port';
import { writeFully } from '../../native/stdio';
import { Writable } from '../../streams/node/writable';
import { importModule } from '../modules/esm/import';
import { onEmptyLoop } from '../process/lifecycle';
import { type Parent, parent, setParent } from '../process/parent';
import { self } from '../process/self';
import { packThrown } from '../worker/thrown';
import { connect } from './client';
import type { Registered, Reply, Request, Start } from './protocol';
import { type HookModule, runStep } from './steps';

const pending = new Set<Request>();
/** By the address of the thread that waits on it. */
const signals = new Map<string, Int32Array>();
let endpoint: Endpoint;
let hooks: HookModule;

function answer(request: Request, reply: Reply): void {
  if (!pending.has(request)) return;
  postTo(request.replyTo, reply);
  pending.delete(request);
  endpoint.setReferenced(pending.size === 0);
  const done = signals.get(request.replyTo) as Int32Array;
  Atomics.store(done, 0, 1);
  Atomics.notify(done, 0);
}

function answerAll(reply: Reply): void {
  for (const request of pending) answer(request, reply);
}

async function register(specifier: string, parentURL: string, data: unknown): Promise<Registered> {
  const { initialize, resolve, load, globalPreload } = (await importModule(
    specifier,
    parentURL,
  )) as Partial<HookModule>;
  hooks = { name: specifier, resolve, load };
  await initialize?.(data);
  return { needsGlobalPreload: globalPreload !== undefined && initialize === undefined };
}

/** Null only asks whether this thread lives. */
async function onRequest(request: Request | null): Promise<void> {
  if (!request) return;
  if (request.done) signals.set(request.replyTo, request.done);
  pending.add(request);
  // So that a hook which can never finish empties the loop, and does not hang the program.
  endpoint.setReferenced(false);
  try {
    const value = await (request.step === 'register'
      ? register(request.input, request.context.parentURL, request.context.data)
      : runStep(hooks, request.step, request.input, request.context));
    answer(request, { value });
  } catch (error) {
    answer(request, { thrown: packThrown(error) });
  }
}

/** The parent may be blocked, so nothing is left for it to pass on. */
function bypassParent(): void {
  const link = parent as Parent;
  setParent({
    ...link,
    openOutput: (fd) =>
      new Writable({
        write(chunk: Uint8Array, _encoding: unknown, done: () => void) {
          writeFully(fd, chunk);
          done();
        },
      }),
    report: (error) => (pending.size > 0 ? answerAll({ thrown: packThrown(error) }) : link.report(error)),
  });
}

export function serveHooks(): void {
  const { end, previous } = self.workerData as Start;
  self.workerData = self.parentPort = null;
  bypassParent();
  if (previous) connect(previous);
  processEvents.on('exit', (code: number) => answerAll({ exitCode: code }));
  onEmptyLoop(() => answerAll({ neverSettles: true }));
  endpoint = Endpoint.listening(end, onRequest);
  endpoint.setReferenced(true);
}
