// Takes a Socket from a name to a connection: finds the addresses, and tries them in turn.

import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { errorNumber } from '../../core/errors/system';
import { checkBoolean, checkFunction, checkNumber, checkString } from '../../core/errors/validate';
import { setImmediate } from '../../core/loop/immediates';
import { nextTick } from '../../core/loop/ticks';
import { setTimeout, type Timeout } from '../../core/loop/timers';
import type { ResourceId } from '../../native/resource';
import * as native from '../../native/socket';
import { toPort } from './address';
import { getDefaultAutoSelectFamily, getDefaultAutoSelectFamilyAttemptTimeout, toAttemptTimeout } from './defaults';
import { addressError, ERR_INVALID_ADDRESS_FAMILY, ERR_INVALID_IP_ADDRESS, ERR_IP_BLOCKED } from './errors';
import { isIP } from './ip';
import { dns, type Lookup, type LookupAddress } from './lookup';

export interface DialOptions {
  path?: string;
  host?: string;
  port?: number | string;
  localAddress?: string;
  localPort?: number;
  family?: number | string;
  hints?: number;
  lookup?: Lookup;
  autoSelectFamily?: boolean;
  autoSelectFamilyAttemptTimeout?: number;
}

export interface AddressFilter {
  check(address: string, family: string): boolean;
}

/** What a Dialer needs from its Socket. */
export interface Caller {
  socket: {
    emit(event: string, ...args: unknown[]): void;
    destroy(error: Error): void;
    autoSelectFamilyAttemptedAddresses?: string[];
  };
  blockList: AddressFilter | undefined;
  /** Gives up the descriptor of a BoundSocket, if there is one. */
  takeBound(): number | undefined;
  /** Lets an interceptor make the attempt. Returns false if there is none. */
  delegate(address: string, port: number | undefined): boolean;
  /** Replaces the stream of the attempt before; 0 only closes that. */
  use(stream: ResourceId): void;
  connected(): void;
}

function isUsable(found: LookupAddress): boolean {
  return typeof found?.address === 'string' && isIP(found.address) !== 0 && (found.family === 4 || found.family === 6);
}

/** Without repeats, and with the families taking turns (RFC 8305). */
function alternateFamilies(addresses: LookupAddress[]): LookupAddress[] {
  const distinct = new Map(addresses.map((found) => [found.address, found])).values();
  const [first, second = []] = Map.groupBy(distinct, (found) => found.family).values();
  return Array.from({ length: Math.max(first.length, second.length) }, (_, i) => [first[i], second[i]])
    .flat()
    .filter(Boolean);
}

export class Dialer {
  readonly #caller: Caller;
  readonly #options: DialOptions;
  #port: number | undefined;
  #attemptTimeout = 0;
  /** The family of a path is 0. */
  #candidates: LookupAddress[] = [];
  readonly #failures: Error[] = [];
  #timer: Timeout | undefined;
  #cancelled = false;

  constructor(caller: Caller, options: DialOptions) {
    this.#caller = caller;
    this.#options = options;
  }

  /** Throws for bad options. With `atOnce`, an IP address is dialled before this returns. */
  start(atOnce: boolean): void {
    const { path, port, localAddress, localPort, lookup, autoSelectFamilyAttemptTimeout: timeout } = this.#options;
    if (path) {
      checkString(path, 'options.path');
      this.#dial([{ address: path, family: 0 }]);
      return;
    }
    const host = this.#options.host || 'localhost';
    checkString(host, 'options.host');
    if (localAddress && !isIP(localAddress)) throw ERR_INVALID_IP_ADDRESS(localAddress);
    if (localPort) checkNumber(localPort, 'options.localPort');
    if (localPort) toPort(localPort, 'options.localPort');
    if (port !== undefined && typeof port !== 'number' && typeof port !== 'string')
      throw ERR_INVALID_ARG_TYPE('options.port', ['number', 'string'], port);
    this.#port = toPort(port ?? 0);
    const autoSelect = this.#options.autoSelectFamily ?? getDefaultAutoSelectFamily();
    checkBoolean(autoSelect, 'options.autoSelectFamily');
    this.#attemptTimeout = toAttemptTimeout(
      timeout ?? getDefaultAutoSelectFamilyAttemptTimeout(),
      'options.autoSelectFamilyAttemptTimeout',
    );

    const family = isIP(host);
    if (family === 0) {
      if (lookup != null) checkFunction(lookup, 'options.lookup');
      this.#lookUp(host, autoSelect && !atOnce);
    } else if (atOnce) {
      this.#dial([{ address: host, family }]);
    } else {
      nextTick(() => this.#dial([{ address: host, family }]));
    }
  }

  cancel(): void {
    this.#cancelled = true;
    this.#timer?.close();
  }

  /** The attempt under way has ended with 0 or a negative errno. */
  settle(status: number, event = 'connectionAttemptFailed'): void {
    if (this.#cancelled) return;
    this.#timer?.close();
    if (status === 0) {
      this.#caller.connected();
      return;
    }
    const { address, family } = this.#candidates[this.#failures.length];
    const error = addressError(status, 'connect', address, this.#port);
    const { localAddress, localPort } = this.#options;
    if (family !== 0 && localAddress && localPort)
      Object.assign(error, {
        localAddress,
        localPort,
        message: `${error.message} - Local (${localAddress}:${localPort})`,
      });
    if (family !== 0) this.#caller.socket.emit(event, address, this.#port, family, error);
    this.#giveUpAttempt(error);
  }

  #lookUp(host: string, autoSelect: boolean): void {
    const { family, localAddress, hints, lookup } = this.#options;
    const anyFamily = family !== 4 && family !== 6 && family !== 'IPv4' && family !== 'IPv6';
    const query = { family, hints: hints || (anyFamily ? dns().ADDRCONFIG : 0) };
    const all = autoSelect && anyFamily && !localAddress;
    (lookup ?? dns().lookup)(host, all ? { ...query, all } : query, (error, found, foundFamily) => {
      const { socket } = this.#caller;
      if (error) {
        socket.emit('lookup', error, undefined, undefined, host);
        nextTick(() => this.#fail(error));
        return;
      }
      const addresses =
        all && Array.isArray(found) ? found : [{ address: found, family: foundFamily } as LookupAddress];
      for (const each of addresses) socket.emit('lookup', error, each?.address, each?.family, host);
      const usable = addresses.filter(isUsable);
      if (usable.length > 0) this.#dial(alternateFamilies(usable));
      else nextTick(() => this.#fail(this.#unusable(addresses[0], host)));
    });
  }

  #unusable(found: LookupAddress | undefined, host: string): Error {
    if (typeof found?.address !== 'string' || !isIP(found.address)) return ERR_INVALID_IP_ADDRESS(found?.address);
    const { port } = this.#options;
    return Object.assign(ERR_INVALID_ADDRESS_FAMILY(found.family, host, port), { host, port });
  }

  #dial(candidates: LookupAddress[]): void {
    this.#candidates = candidates;
    if (candidates.length > 1) this.#caller.socket.autoSelectFamilyAttemptedAddresses = [];
    this.#attempt();
  }

  #attempt(): void {
    if (this.#cancelled) return;
    const { socket, blockList } = this.#caller;
    const { address, family } = this.#candidates[this.#failures.length];
    if (family !== 0) {
      if (blockList?.check(address, `ipv${isIP(address)}`)) {
        this.#giveUpAttempt(ERR_IP_BLOCKED(address));
        return;
      }
      socket.emit('connectionAttempt', address, this.#port, family);
      if (this.#cancelled) return;
      if (this.#candidates.length > 1) socket.autoSelectFamilyAttemptedAddresses?.push(`${address}:${this.#port}`);
    }
    if (this.#caller.delegate(address, this.#port)) return;

    const fd = this.#caller.takeBound() ?? native.open(family, false);
    const refusal = fd < 0 ? undefined : this.#bindLocally(fd, family);
    if (refusal) {
      native.close(fd);
      this.#giveUpAttempt(refusal);
      return;
    }
    const stream = fd < 0 ? fd : native.connect(fd, address, this.#port);
    if (stream < 0) {
      setImmediate(() => this.settle(stream));
      return;
    }
    this.#caller.use(stream);
    if (this.#failures.length + 1 < this.#candidates.length) {
      const expire = () => this.settle(errorNumber('ETIMEDOUT'), 'connectionAttemptTimeout');
      // After a stall the timer is due before the poll that would show the connection.
      this.#timer = setTimeout(() => {
        this.#timer = setTimeout(expire, 1);
      }, this.#attemptTimeout);
    }
  }

  #bindLocally(fd: number, family: number): Error | undefined {
    const { localAddress, localPort } = this.#options;
    if (family === 0 || (!localAddress && !localPort)) return undefined;
    const address = localAddress || (family === 4 ? '0.0.0.0' : '::');
    const status = isIP(address) === family ? native.bind(fd, address, localPort || 0, true) : errorNumber('EINVAL');
    return status < 0 ? addressError(status, 'bind', address, localPort) : undefined;
  }

  #giveUpAttempt(error: Error): void {
    if (this.#cancelled) return;
    this.#caller.use(0);
    const failures = this.#failures;
    if (failures.push(error) < this.#candidates.length) this.#attempt();
    else if (failures.length === 1) this.#fail(error);
    else this.#fail(Object.assign(new AggregateError(failures), { code: (failures[0] as NodeJS.ErrnoException).code }));
  }

  #fail(error: Error): void {
    if (!this.#cancelled) this.#caller.socket.destroy(error);
  }
}
