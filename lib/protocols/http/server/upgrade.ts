// A request for another protocol: a CONNECT, or one with an Upgrade field.

import { FastBuffer } from '../../../core/buffer/buffer';
import { afterImmediates } from '../../../core/loop/immediates';
import { nextTick } from '../../../core/loop/ticks';
import type { RequestMark } from '../../../core/process/serving';
import { connectionReset } from '../errors';
import type { IncomingMessage } from '../incoming-message';
import type { Transport } from '../wire';
import type { HttpServer } from './server';

/** What an upgrade needs of its connection. */
export interface Upgradable {
  readonly server: HttpServer;
  readonly socket: Transport;
  readonly isReading: boolean;
  divertSocket(): void;
  /** Completes the request, gives up the socket, and returns the bytes that came after the request. */
  leaveHttp(request: IncomingMessage, flowing: boolean | null): Buffer;
}

export class Upgrade {
  private stage: 'declined' | 'accepted' | 'announced' | 'done';

  constructor(
    private readonly connection: Upgradable,
    readonly request: IncomingMessage,
    private readonly mark: RequestMark | undefined,
  ) {
    request.upgrade = request.method === 'CONNECT' || Boolean(connection.server.shouldUpgradeCallback(request));
    this.stage = request.upgrade ? 'accepted' : 'declined';
  }

  /** The request is for an ordinary handler. */
  get isDeclined(): boolean {
    return this.stage === 'declined';
  }

  /** The listener has the socket, though the request's body is still arriving. */
  get isAnnounced(): boolean {
    return this.stage === 'announced';
  }

  /** Returns whether it waits for the request's body, which is no part of the new protocol (RFC 9110, 7.8). */
  begin(hasBody: boolean): boolean {
    const waits = hasBody && this.request.method !== 'CONNECT';
    // If the body is all here, the listener gets what follows it as `head`.
    if (waits) afterImmediates(() => this.announceEarly());
    else this.finish();
    return waits;
  }

  /** The listener gets a socket that stays silent until the rest of the body has been read. */
  private announceEarly(): void {
    const { connection } = this;
    if (this.stage !== 'accepted' || !connection.isReading || connection.socket.destroyed) return;
    connection.divertSocket();
    if (this.stage !== 'accepted') return; // What the socket had buffered ended the body.
    this.stage = 'announced';
    this.emit(new FastBuffer(0));
  }

  /** The whole request has arrived. */
  finish(): void {
    const { socket } = this.connection;
    const wasAnnounced = this.isAnnounced;
    this.stage = 'done';
    const rest = this.connection.leaveHttp(this.request, wasAnnounced ? socket.readableFlowing : null);
    if (!wasAnnounced) this.emit(rest);
    else if (rest.length > 0) socket.push(rest);
  }

  private emit(head: Buffer): void {
    const { server, socket } = this.connection;
    Reflect.deleteProperty(socket, 'setEncoding');
    this.mark?.onAnswered();
    if (!server.emit(this.request.method === 'CONNECT' ? 'connect' : 'upgrade', this.request, socket, head))
      socket.destroy();
  }

  /** A script that reads the socket, and not the request, has no use for the body. False if it has no socket yet. */
  onRawListener(): boolean {
    if (!this.isAnnounced) return false;
    nextTick(() => this.request._consuming || this.request._dump());
    return true;
  }

  onSocketClose(): void {
    if (!this.isDeclined) this.request.destroy(connectionReset('aborted'));
  }
}
