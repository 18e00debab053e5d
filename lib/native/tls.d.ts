// Generated from src/bindings/tls/stream.cc by `make declarations`. Do not edit.
// An id is that of a native/stream. Bytes are empty when there is nothing to tell.

import type { Bytes, Narrowed } from './common';
import type { ResourceId } from './resource';
import type { Context } from './tls-context';

export const enum TlsEvent {
  /** A server has stopped at the client's hello, until resume(). */
  Hello = 0,
  Renegotiation = 1,
  /** No data passes until approve(). */
  Handshake = 2,
  /** With the session and its id. */
  Session = 3,
  /** With a line for a key log. */
  KeyLog = 4,
  /** With the stapled response, if there is one. */
  Ocsp = 5,
  /** With the server's hint or the client's identity. Call setPsk() before returning. */
  Psk = 6,
  /** With an Error. The connection is over. */
  Failure = 7,
}
export type Listener = (event: TlsEvent, value?: ArrayBuffer | string | Error, sessionId?: ArrayBuffer) => void;
export interface Options {
  server: boolean;
  requestCertificate: boolean;
  requireCertificate: boolean;
  asksAboutHello: boolean;
  reportsSessions: boolean;
  requestOcsp: boolean;
  usesPsk: boolean;
  pskHint?: string;
  /** For ALPN, as on the wire. */
  protocols?: Bytes;
}
export interface Hello {
  serverName: string;
  /** Empty if the client brought a ticket. */
  sessionId: ArrayBuffer;
  protocols: string[];
  wantsOcsp: boolean;
}
/**
 * Puts TLS on the stream. `received` is what was already read. A client waits for resume() or a write. Returns whether
 * the connection has come from another loop, with its handshake done.
 */
export function start(
  id: ResourceId,
  context: Context,
  options: Options,
  listener: Listener,
  received: Bytes | undefined,
): boolean;
/** For one that has: reports the events of its handshake now. */
export function proceed(id: ResourceId): void;
export function approve(id: ResourceId): void;
/** From inside an event: nothing more is sent or reported until resume(). */
export function pause(id: ResourceId): void;
export function resume(id: ResourceId): void;
export function renegotiate(id: ResourceId): void;
export function setVerification(id: ResourceId, request: boolean, require: boolean): void;
export function logKeys(id: ResourceId): void;
/** Prints each message to stderr. */
export function trace(id: ResourceId): void;
export function setServerName(id: ResourceId, name: string): void;
export function setSession(id: ResourceId, session: Bytes): void;
export function takeHello(id: ResourceId): Hello;
export function switchContext(id: ResourceId, context: Context): void;
export function setProtocols(id: ResourceId, protocols: Bytes): void;
export function setOcspResponse(id: ResourceId, response: Bytes): void;
export function setPsk(id: ResourceId, identity: string, key: Bytes): void;
export function serverName(id: ResourceId): string;
export function setRecordLimit(id: ResourceId, size: number): boolean;
/** Why the peer's chain is not to be trusted. Its name is not checked. */
export function verificationError(id: ResourceId): Narrowed<Error | undefined, (Error & { code: string }) | undefined>;
/** As DER. With `whole`, each is followed by its issuer, so a self-signed one comes twice. */
export function peerChain(id: ResourceId, whole: boolean): ArrayBuffer[];
export function ownCertificate(id: ResourceId): ArrayBuffer;
export function cipher(id: ResourceId): { name: string; standardName: string; version: string } | undefined;
export function ephemeralKey(id: ResourceId): { type?: string; name?: string; size?: number };
export function sharedSignatureAlgorithms(id: ResourceId): string[];
export function version(id: ResourceId): string;
export function applicationProtocol(id: ResourceId): string;
export function finishedMessage(id: ResourceId, peers: boolean): ArrayBuffer;
export function session(id: ResourceId): ArrayBuffer;
export function ticket(id: ResourceId): ArrayBuffer;
export function sessionReused(id: ResourceId): boolean;
export function exportKeyingMaterial(
  id: ResourceId,
  size: number,
  label: string,
  context: Bytes | undefined,
): ArrayBuffer;
