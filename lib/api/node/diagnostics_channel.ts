import {
  Channel,
  type ChannelName,
  channel,
  hasSubscribers,
  type Subscriber,
  tracingChannel,
} from '../../core/diagnostics/channel';
import { BoundedChannel } from '../../core/diagnostics/tracing';

export default {
  channel,
  hasSubscribers,
  subscribe: (name: ChannelName, subscriber: Subscriber) => channel(name).subscribe(subscriber),
  unsubscribe: (name: ChannelName, subscriber: Subscriber) => channel(name).unsubscribe(subscriber),
  tracingChannel,
  boundedChannel: (nameOrChannels: string | object) => new BoundedChannel(nameOrChannels),
  Channel,
  BoundedChannel,
};
