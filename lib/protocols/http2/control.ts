// The frames that a peer acknowledges: SETTINGS and PING.

import { AsyncResource } from '../../core/async/resource';
import { now } from '../../core/loop/clock';
import { nextTick } from '../../core/loop/ticks';
import * as native from '../../native/http2';
import type { Http2Connection } from './connection';
import { ERR_HTTP2_MAX_PENDING_SETTINGS_ACK, ERR_HTTP2_PING_CANCEL, libraryError, PROTOCOL_VIOLATION } from './errors';
import { applySettings, initialSettings, type Settings } from './settings';

export type PingCallback = (error: Error | null, duration?: number, payload?: Buffer) => void;
export type SettingsCallback = (error: null, settings: Settings, duration: number) => void;

/** A callback that waits for an acknowledgement, in the async context of its request. */
class Awaited<Args extends unknown[]> {
  readonly sentAt = now();
  private readonly resource: AsyncResource;

  constructor(
    type: string,
    private readonly callback: ((...args: Args) => void) | undefined,
  ) {
    this.resource = new AsyncResource(type);
  }

  settle(...args: Args): void {
    if (this.callback) this.resource.runInAsyncScope(() => this.callback?.(...args));
    this.resource.emitDestroy();
  }
}

export class Control {
  local = initialSettings();
  remote = initialSettings();
  readonly unacknowledged: { packed: Buffer; awaited: Awaited<Parameters<SettingsCallback>> }[] = [];
  private readonly pings: Awaited<Parameters<PingCallback>>[] = [];

  constructor(private readonly connection: Http2Connection) {}

  sendSettings(packed: Buffer, callback?: SettingsCallback): void {
    const { connection } = this;
    if (this.unacknowledged.length >= connection.limits.maxOutstandingSettings) {
      nextTick(() => connection.destroy(ERR_HTTP2_MAX_PENDING_SETTINGS_ACK()));
      return;
    }
    this.unacknowledged.push({ packed, awaited: new Awaited('HTTP2SETTINGS', callback) });
    connection.submitted(native.settings(connection.link, packed));
  }

  onSettings(isAck: boolean, packed: Buffer): void {
    const { session, options } = this.connection;
    if (!isAck) {
      this.remote = applySettings(this.remote, packed, options.remoteCustomSettings ?? []);
      session.emit('remoteSettings', this.remote);
      return;
    }
    const sent = this.unacknowledged.shift();
    if (!sent) return;
    this.local = applySettings(this.local, sent.packed);
    sent.awaited.settle(null, this.local, now() - sent.awaited.sentAt);
    session.emit('localSettings', this.local);
  }

  ping(payload: ArrayBufferView | undefined, callback: PingCallback): boolean {
    const { connection } = this;
    if (connection.connecting || connection.closed || this.pings.length >= connection.limits.maxOutstandingPings) {
      const awaited = new Awaited('HTTP2PING', callback);
      nextTick(() => awaited.settle(ERR_HTTP2_PING_CANCEL()));
      return false;
    }
    this.probe(callback, payload);
    return true;
  }

  /** A ping that goes even if the session is closing, or a script has used up its own. */
  probe(callback: PingCallback, payload?: ArrayBufferView): void {
    const { connection } = this;
    const awaited = new Awaited('HTTP2PING', callback);
    this.pings.push(awaited);
    connection.submitted(native.ping(connection.link, payload ?? Float64Array.of(awaited.sentAt)));
  }

  onPing(isAck: boolean, payload: Buffer): void {
    const { connection } = this;
    if (!isAck) {
      connection.session.emit('ping', payload);
      return;
    }
    const awaited = this.pings.shift();
    if (!awaited) {
      connection.destroy(libraryError(PROTOCOL_VIOLATION));
      return;
    }
    const duration = now() - awaited.sentAt;
    if (connection.timing) connection.timing.pingRTT = duration;
    awaited.settle(null, duration, payload);
  }

  cancel(): void {
    for (const awaited of this.pings.splice(0)) nextTick(() => awaited.settle(ERR_HTTP2_PING_CANCEL()));
  }
}
