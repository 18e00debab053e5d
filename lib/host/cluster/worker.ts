// cluster.Worker: how a worker looks, both to the primary and to itself.

import { callableClass } from '../../core/classes/callable';
import { EventEmitter } from '../../core/events/emitter';
import type { Peer } from './messages';

export interface WorkerProcess extends Peer {
  exitCode?: unknown;
  signalCode?: unknown;
}

/** What differs between the two sides. */
export interface Controls {
  disconnect(): void;
  kill(signal?: string | number): void;
}

interface WorkerOptions {
  id?: number;
  state?: string;
  process?: WorkerProcess;
}

export const kControls = Symbol('controls');

class ClusterWorkerMembers extends EventEmitter {
  declare id: number;
  declare state: string;
  declare process: WorkerProcess;
  declare exitedAfterDisconnect: boolean | undefined;
  declare [kControls]: Controls;

  send(...args: unknown[]): boolean {
    return this.process.send(...args);
  }

  isConnected(): boolean {
    return this.process.connected;
  }

  isDead(): boolean {
    return this.process.exitCode != null || this.process.signalCode != null;
  }

  disconnect(): this {
    this[kControls].disconnect();
    return this;
  }

  destroy(signal?: string | number): void {
    this[kControls].kill(signal);
  }

  kill(signal?: string | number): void {
    this.destroy(signal);
  }
}

export type Worker = ClusterWorkerMembers;
export const Worker = callableClass(function Worker(
  this: ClusterWorkerMembers,
  options?: WorkerOptions | null,
): unknown {
  if (!(this instanceof Worker)) return Reflect.construct(Worker, [options]);
  EventEmitter.call(this);
  this.exitedAfterDisconnect = undefined;
  this.state = options?.state || 'none';
  this.id = (options?.id ?? 0) | 0;
  if (options?.process) {
    this.process = options.process;
    this.process.on('error', (error: Error) => this.emit('error', error));
  }
  return this;
}, ClusterWorkerMembers);
