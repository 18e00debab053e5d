import { defineLazy } from '../../core/library/lazy';
import { findBroadcastEndpoint } from '../../core/messaging/broadcast';
import { isMarkedAsUntransferable, markAsUncloneable, markAsUntransferable } from '../../core/messaging/clone';
import { NOTHING } from '../../core/messaging/endpoint';
import { ERR_NOT_A_PORT } from '../../core/messaging/errors';
import { deliveryOf, isMessagePort } from '../../core/messaging/port';
import { thread } from '../../core/process/thread';
import { postMessageToThread } from '../../host/worker/direct';
import { SHARE_ENV } from '../../host/worker/options';
import { self } from '../../host/worker/self';
import { Worker } from '../../host/worker/worker';
import { BroadcastChannel, MessageChannel, MessagePort } from '../web/messaging';

function receiveMessageOnPort(port: unknown): { message: unknown } | undefined {
  const endpoint = isMessagePort(port) ? deliveryOf(port).endpoint : findBroadcastEndpoint(port);
  if (endpoint === undefined) throw ERR_NOT_A_PORT();
  const message = endpoint.take();
  return message === NOTHING ? undefined : { message };
}

function moveMessagePortToContext(port: unknown, context: unknown): object {
  return require(import('../../host/worker/foreign-port')).moveMessagePortToContext(port, context);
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
defineLazy(workerThreads, 'locks', () => require(import('../../host/worker/locks')).locks);

export default workerThreads;
