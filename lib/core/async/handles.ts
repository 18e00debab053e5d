// Shows createHook() the sockets, servers, children and watchers that are opened while a hook is enabled.

import * as resources from '../../native/resource';
import type { AnyFunction } from '../errors/validate';
import { execution } from '../loop/execution';
import { wrapBinding } from './bindings';

/** What a hook gets as the resource. Jest asks it whether it still keeps the process running. */
class Handle {
  id: resources.ResourceId = 0;

  hasRef(): boolean {
    return resources.isReferenced(this.id);
  }
}

type Open = Map<resources.ResourceId, Handle>;

/** One for each kind, because a stream and the TLS on it share an id. */
const openByKind: Open[] = [];

function forget(open: Open, id: resources.ResourceId): void {
  const handle = open.get(id);
  open.delete(id);
  if (handle) execution.observer?.finished(handle);
}

interface Opener {
  /** Node's name for the resource. */
  type(args: unknown[]): string;
  /** Not above 0 if the call failed. */
  id(result: unknown, args: unknown[]): resources.ResourceId;
}

/** `name` is a function whose first callback gets the resource's events. */
function observe<Binding extends object>(binding: Binding, name: keyof Binding, opener: Opener): void {
  const call = binding[name] as AnyFunction;
  const open: Open = new Map();
  openByKind.push(open);
  Reflect.set(binding, name, (...args: unknown[]) => {
    const { observer } = execution;
    if (!observer) return call(...args);
    const handle = new Handle();
    const at = args.findIndex((each) => typeof each === 'function');
    try {
      const result = call(
        ...args.with(at, observer.scheduled(opener.type(args), handle, args[at] as AnyFunction, false)),
      );
      handle.id = Math.max(0, opener.id(result, args));
      return result;
    } finally {
      // A stream may be given a new listener.
      forget(open, handle.id);
      if (handle.id === 0) observer.finished(handle);
      else open.set(handle.id, handle);
    }
  });
}

export function observeHandles(): void {
  const sockets = require(import('../../native/socket'));
  const streams = require(import('../../native/stream'));
  const returned = (result: unknown) => result as number;
  const kindOf = (fd: unknown) => {
    const type = sockets.descriptorType(fd as number);
    return type === 'pipe' || type === 'tty' ? type.toUpperCase() : 'TCP';
  };
  observe(streams, 'listen', {
    type: ([id]) => `${kindOf(streams.descriptor(id as number))}WRAP`,
    id: (_, [id]) => id as number,
  });
  observe(require(import('../../native/tls')), 'start', { type: () => 'TLSWRAP', id: (_, [id]) => id as number });
  observe(sockets, 'listen', { type: ([fd]) => `${kindOf(fd)}SERVERWRAP`, id: returned });
  observe(require(import('../../native/datagram')), 'open', { type: () => 'UDPWRAP', id: returned });
  observe(require(import('../../native/fs-watch')), 'watch', { type: () => 'FSEVENTWRAP', id: returned });
  observe(require(import('../../native/child')), 'spawn', {
    type: () => 'PROCESSWRAP',
    id: (result) => (result as number[])[0],
  });
  wrapBinding(require(import('../../native/resource')), (call, name) =>
    name !== 'close'
      ? call
      : (id) => {
          call(id);
          for (const open of openByKind) forget(open, id as number);
        },
  );
}
