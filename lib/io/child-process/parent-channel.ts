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
  channel.setWanted(false);
  processEvents.on('newListener', (name: unknown) => isChannelEvent(name) && channel.setWanted(true));
  processEvents.on('removeListener', (name: unknown) => {
    if (isChannelEvent(name))
      channel.setWanted(process.listenerCount('message') + process.listenerCount('disconnect') > 0);
  });
}
