// postMessageToThread(): each thread listens on a channel that is named after it.

import { checkArray, checkNumber } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { clearTimeout, setTimeout } from '../../core/loop/timers';
import { toTransfers } from '../../core/messaging/clone';
import { Endpoint } from '../../core/messaging/endpoint';
import { processEvents } from '../../core/process/emitter';
import { thread } from '../../core/process/thread';
import type { Parcel } from '../../native/clone';
import { join, newPair, postTo } from '../../native/port';

const errors = lazy(() => require(import('./errors')));

interface Letter {
  source: number;
  value: unknown;
  replyTo: Parcel;
}

type Outcome = 'heard' | 'unheard' | 'threw';

const channelName = (threadId: unknown) => `thread:${threadId}`;

/** Letters wait here from now on, even if the thread has yet to start. */
export const addressOf = (threadId: number): Parcel => join(channelName(threadId));

function open({ source, value, replyTo }: Letter): void {
  let outcome: Outcome;
  try {
    outcome = processEvents.emit('workerMessage', value, source) ? 'heard' : 'unheard';
  } catch {
    outcome = 'threw';
  }
  const reply = Endpoint.listening(replyTo, () => {});
  reply.post(outcome);
  reply.finish();
}

export function listenAt(address: Parcel): Endpoint {
  return Endpoint.listening(address, open);
}

export async function postMessageToThread(
  threadId: number,
  value: unknown,
  third: unknown = undefined,
  fourth: unknown = undefined,
): Promise<void> {
  const [transferList = [], timeout] =
    typeof third === 'number' && fourth === undefined ? [[], third] : [third, fourth];
  checkArray(transferList, 'transferList');
  if (timeout !== undefined) checkNumber(timeout, 'timeout', 0);
  if (threadId === thread.id) throw errors().ERR_WORKER_MESSAGING_SAME_THREAD();

  const { promise, resolve } = Promise.withResolvers<Outcome | 'late'>();
  const [here, replyTo] = newPair();
  // A letter that is dropped closes its reply channel.
  const replies = Endpoint.listening(here, resolve, () => resolve('unheard'));
  replies.setReferenced(true);
  const timer = timeout === undefined ? undefined : setTimeout(() => resolve('late'), timeout);
  try {
    const letter: Letter = { source: thread.id, value, replyTo };
    const outcome = postTo(channelName(threadId), letter, toTransfers(transferList)) ? await promise : 'unheard';
    if (outcome === 'unheard') throw errors().ERR_WORKER_MESSAGING_FAILED();
    if (outcome === 'threw') throw errors().ERR_WORKER_MESSAGING_ERRORED();
    if (outcome === 'late') throw errors().ERR_WORKER_MESSAGING_TIMEOUT();
  } finally {
    clearTimeout(timer);
    replies.finish();
  }
}
