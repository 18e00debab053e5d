import { defineLazy } from '../internal/lazy';
import { findBroadcastEndpoint } from '../internal/messaging/broadcast';
import { isMarkedAsUntransferable, markAsUncloneable, markAsUntransferable } from '../internal/messaging/clone';
import { NOTHING } from '../internal/messaging/endpoint';
import { ERR_NOT_A_PORT } from '../internal/messaging/errors';
import { deliveryOf, isMessagePort } from '../internal/messaging/port';
import { thread } from '../internal/process/thread';
import { postMessageToThread } from '../internal/worker/direct';
import { SHARE_ENV } from '../internal/worker/options';
import { self } from '../internal/worker/self';
import { Worker } from '../internal/worker/worker';
import { BroadcastChannel, MessageChannel, MessagePort } from '../web/messaging';

function receiveMessageOnPort(port: unknown): { message: unknown } | undefined {
  const endpoint = isMessagePort(port) ? deliveryOf(port).endpoint : findBroadcastEndpoint(port);
  if (endpoint === undefined) throw ERR_NOT_A_PORT();
  const message = endpoint.take();
  return message === NOTHING ? undefined : { message };
}

function moveMessagePortToContext(port: unknown, context: unknown): object {
  return require('../internal/messaging/foreign-port').moveMessagePortToContext(port, context);
}

function setEnvironmentData(key: unknown, value: unknown): void {
  if (value === undefined) self.environmentData.delete(key);
  else self.environmentData.set(key, value);
}

const workerThreads = {
  isInternalThread: false,
  isMainThread: thread.isMain,
  threadId: thread.id,
  threadName: self.name,
  parentPort: self.parentPort,
  workerData: self.workerData,
  resourceLimits: self.limits,
  BroadcastChannel,
  MessageChannel,
  MessagePort,
  SHARE_ENV,
  Worker,
  getEnvironmentData: (key: unknown) => self.environmentData.get(key),
  setEnvironmentData,
  isMarkedAsUntransferable,
  markAsUncloneable,
  markAsUntransferable,
  moveMessagePortToContext,
  postMessageToThread,
  receiveMessageOnPort,
};
defineLazy(workerThreads, 'locks', () => require('../web/locks').locks);

export default workerThreads;
