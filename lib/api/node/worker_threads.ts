import { defineLazy } from '../../core/library/lazy';
import { isMarkedAsUntransferable, markAsUncloneable, markAsUntransferable } from '../../core/messaging/clone';
import { receiveMessageOnPort } from '../../core/messaging/receive';
import { thread } from '../../core/process/thread';
import { isHookThread } from '../../host/modules/register';
import { self, setEnvironmentData } from '../../host/process/self';
import { postMessageToThread } from '../../host/worker/direct';
import { SHARE_ENV } from '../../host/worker/options';
import { Worker } from '../../host/worker/worker';
import { BroadcastChannel, MessageChannel, MessagePort } from '../web/messaging';

function moveMessagePortToContext(port: unknown, context: unknown): object {
  return require(import('../../host/worker/foreign-port')).moveMessagePortToContext(port, context);
}

const workerThreads = {
  isInternalThread: isHookThread(),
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
