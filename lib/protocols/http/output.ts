// Where an outgoing message's bytes go: to its wire, or to a backlog until it has one. A request waits
// for its socket, and a pipelined response for the ones before it.

import { type AsyncContext, currentContext } from '../../core/loop/context';
import { nextTick } from '../../core/loop/ticks';
import type { RequestMark } from '../../core/process/serving';
import { plainEmit } from '../../io/net/socket';
import { SendMode } from '../../native/http';
import { kOnlyUnpipes } from '../../streams/node/pipe';
import { onServerResponseFinish } from './channels';
import type { OutgoingMessage } from './outgoing-message';
import { kFlags, kOwner, kRare, kWire } from './symbols';
import type { Wire } from './wire';

export type WriteCallback = (error?: Error | null) => void;

/** Bits of a message's kFlags, above those of Role. */
export const enum Flag {
  NeedsDrain = 1 << 8,
  RejectsBody = 1 << 9,
  /** 'finish' has been emitted. */
  Sent = 1 << 10,
  /** The wire will call onDrained(). */
  AwaitsDrain = 1 << 11,
  /** A write has been refused, which over TLS is reported before 'finish'. */
  OwesError = 1 << 12,
}

/** What few messages need. */
export class Rare {
  backlog: [before: string, data: string | Uint8Array, after: string, callback: WriteCallback | undefined][] = [];
  backlogSize = 0;
  /** Of the latest write to the backlog, which is sent from the end of another message. */
  context: AsyncContext;
  /** Of a response whose connection has gone on to read another request. */
  mark: RequestMark | undefined;
  corks = 0;
  trailers = '';
  highWaterMark: number | undefined;
  uniqueHeaders: Set<string> | undefined;
  error: Error | undefined;
  endCallbacks: WriteCallback[] | undefined;
}

export function outgoingRare(message: OutgoingMessage): Rare {
  message[kRare] ??= new Rare();
  return message[kRare];
}

/** As in a stream, 'drain' comes before the callbacks of the writes that it tells of. */
function callBack([message, callback]: [OutgoingMessage, WriteCallback], error?: Error | null): void {
  if (!error) drainIfDue(message);
  // A write that had reached the kernel keeps the kernel's error.
  callback(error && !('syscall' in error) ? (message[kRare]?.error ?? error) : (error ?? null));
}

export function output(
  message: OutgoingMessage,
  before: string,
  data: string | Uint8Array,
  after: string,
  more: boolean,
  callback: WriteCallback | undefined,
): void {
  const wire = message[kWire];
  if (wire === undefined) {
    const rare = outgoingRare(message);
    rare.backlog.push([before, data, after, callback]);
    rare.backlogSize += before.length + data.length + after.length;
    rare.context = currentContext();
    return;
  }
  wire.send(before, data, after, more ? SendMode.More : SendMode.Whole);
  if (typeof callback === 'function') wire.whenSent(callBack, [message, callback]);
}

export function unsentOf(message: OutgoingMessage): number {
  return message.outputSize + (message[kWire]?.unsent ?? 0);
}

function needsDrain(message: OutgoingMessage): boolean {
  return (message[kFlags] & Flag.NeedsDrain) !== 0 && !message.finished && !message.destroyed;
}

function drainIfDue(message: OutgoingMessage): void {
  const wire = message[kWire];
  if (!needsDrain(message) || wire === undefined || wire.madeSocket?.destroyed) return;
  wire.confirm();
  if (wire.unsent === 0) emitDrain(message);
}

function emitDrain(message: OutgoingMessage): void {
  message[kFlags] &= ~Flag.NeedsDrain;
  message.emit('drain');
}

function onDrained(message: OutgoingMessage, error?: Error | null): void {
  message[kFlags] &= ~Flag.AwaitsDrain;
  if (error) return;
  drainIfDue(message);
  if (!needsDrain(message)) return;
  // What is left may be a script's own writes to the socket, of which the wire hears nothing.
  if (message[kWire]?.confirm() === false) whenDrained(message);
  else if (!(message[kFlags] & Flag.AwaitsDrain)) emitDrain(message);
}

/** Emits 'drain' once all that was written has left. */
export function whenDrained(message: OutgoingMessage): void {
  const wire = message[kWire];
  message[kFlags] |= Flag.NeedsDrain;
  if (wire === undefined || message[kFlags] & Flag.AwaitsDrain) return;
  message[kFlags] |= Flag.AwaitsDrain;
  wire.whenSent(onDrained, message);
}

/** Unlike 'finish', the callback of end() also hears of a failure. */
export function addEndCallback(message: OutgoingMessage, callback: WriteCallback): void {
  const rare = outgoingRare(message);
  rare.endCallbacks ??= [];
  rare.endCallbacks.push(callback);
}

function reachesScript(listeners: unknown): boolean {
  return listeners !== undefined && !(kOnlyUnpipes in (listeners as object));
}

/** Whether a script will hear that the message has been sent. If none will, its last bytes may be held for a run. */
function isWatched(message: OutgoingMessage): boolean {
  if (message.emit !== plainEmit || message[kRare]?.endCallbacks || onServerResponseFinish.hasSubscribers) return true;
  const events = message._events;
  return events !== undefined && (reachesScript(events.finish) || reachesScript(events.close));
}

function emitFinish(message: OutgoingMessage, failure?: Error | null): void {
  if (message[kFlags] & Flag.OwesError) {
    nextTick(emitFinish, message, failure);
    return;
  }
  const wire = message[kWire];
  const error = failure ?? wire?.madeSocket?.errored;
  if (!error && isWatched(message) && wire?.confirm() === false) {
    wire.whenSent(emitFinish, message);
    return;
  }
  const isSent = !error && !wire?.madeSocket?._hadError;
  if (isSent) {
    message[kFlags] |= Flag.Sent;
    message[kOwner]?.onSent(message);
  }
  const callbacks = message[kRare]?.endCallbacks;
  if (callbacks !== undefined) for (const callback of callbacks.splice(0)) callback.call(message, error ?? null);
  if (isSent) message.emit('finish');
}

/** Emits 'finish' once all that was written has left. */
export function whenFlushed(message: OutgoingMessage): void {
  if (message._events?.prefinish !== undefined && message[kWire] !== undefined) message.emit('prefinish');
  message[kWire]?.whenWritten(emitFinish, message);
}

/** Gives the message its turn on `wire`, and sends its backlog: at the end of the tick, with `hold`. */
export function attachWire(message: OutgoingMessage, wire: Wire, hold = false): void {
  message[kWire] = wire;
  if (message[kRare] !== undefined) sendBacklog(message, message[kRare], hold);
}

function sendBacklog(message: OutgoingMessage, rare: Rare, hold: boolean): void {
  const { backlog } = rare;
  rare.backlog = [];
  rare.backlogSize = 0;
  for (let i = 0; i < rare.corks; i++) message.socket?.cork();
  backlog.forEach(([before, data, after, callback], i) => {
    output(message, before, data, after, hold || i < backlog.length - 1, callback);
  });
  if (message.finished) whenFlushed(message);
  else if (message[kFlags] & Flag.NeedsDrain) whenDrained(message);
}
