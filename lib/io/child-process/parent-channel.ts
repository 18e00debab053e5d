// The child's end of the channel that fork() opens.

import { processEvents } from '../../core/process/emitter';
import { IpcChannel } from './channel';

const isChannelEvent = (name: unknown) => name === 'message' || name === 'disconnect';

export function connectToParent(): void {
  const { NODE_CHANNEL_FD: fd, NODE_CHANNEL_SERIALIZATION_MODE: serialization = 'json' } = process.env;
  // This process's own children must not take the channel for theirs.
  delete process.env.NODE_CHANNEL_FD;
  delete process.env.NODE_CHANNEL_SERIALIZATION_MODE;
  const channel = new IpcChannel(processEvents, Number(fd), serialization, () => {});

  // The channel keeps the child running only while it is listening.
  let counted = 0;
  const recount = (aboutToBeAdded: number) => {
    const listeners = process.listenerCount('message') + process.listenerCount('disconnect') + aboutToBeAdded;
    channel.countUsers(listeners - counted);
    counted = listeners;
  };
  channel.countUsers(0);
  processEvents.on('newListener', (name: unknown) => isChannelEvent(name) && recount(1));
  processEvents.on('removeListener', (name: unknown) => isChannelEvent(name) && recount(0));
}
