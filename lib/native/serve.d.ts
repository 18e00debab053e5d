// Generated from src/bindings/serve.cc by `make declarations`. Do not edit.

import type { ResourceId } from './resource';

/** Whether this realm is the main thread's, and a flag for serving under load was given. The rest throw if not. */
export function isActive(): boolean;
export function isSupervised(): boolean;
/** How long a loop has to leave, in milliseconds. */
export function drainLimit(): number;
export function loopIndex(): number;
export function waitsForReady(): boolean;
export function isStarting(): boolean;
/** Whether anything but timers keeps the process running. */
export function hasWork(): boolean;
/** Whether turns of the loop have lately been long, by the measure of --shed. */
export function isPressed(): boolean;
/** It takes effect when the current callback has returned. */
export function announceReady(): void;
/** Tells the supervisor that this process will open no more ports. */
export function announceSettled(): void;
/** Asks the supervisor to tell this loop to leave. */
export function beginDraining(): void;
/** Called once. With `hasSuccessor`, idle connections are being handed to a new loop. */
export function onToldToLeave(listener: (hasSuccessor: boolean) => void): void;
/**
 * The supervisor's socket for an IP address and port, or a path. Returns a port, or a negative errno. `ordinal` tells
 * apart the servers of this process that ask for the same.
 */
export function sharedPort(
  address: string,
  port: number | undefined,
  ipv6Only: boolean,
  fileMode: number,
  ordinal: number,
): ResourceId;
/** For a socket of this process alone. Returns a port, or a negative errno. */
export function ownPort(fd: number): ResourceId;
/** A new descriptor for the socket, or a negative errno. */
export function duplicateListener(port: ResourceId): number;
/** Of a shared port: random bytes that are the same in every loop. */
export function secret(port: ResourceId): ArrayBuffer;
/**
 * Once the socket listens. `onConnection` gets the streams that do not come from the server's own listener. If it
 * returns false, the server must not accept until `onAllowed` is called.
 */
export function open(
  port: ResourceId,
  isHttp: boolean,
  isSecure: boolean,
  onConnection: (stream: ResourceId, wasAdmitted: boolean) => void,
  onAllowed: () => void,
): boolean;
/** For a stream that the server's listener accepted. If false, another loop has it: close it here. */
export function keep(port: ResourceId, stream: ResourceId): boolean;
/** Whether the loops together, with a new stream, have more than `limit` connections each. */
export function areLoopsOverfull(port: ResourceId, limit: number): boolean;
/** For a new stream that the server has no room for. If true, another loop has it: close it here. */
export function passOn(port: ResourceId, stream: ResourceId, limit: number): boolean;
/** Admits what has connected so far, and lets go of the socket. */
export function stopAccepting(port: ResourceId): void;
/**
 * Follows a connection's requests. It may move only if it is `asAccepted`, by the server that reads it. Returns whether
 * it can move, its count of requests in other loops, and the milliseconds since the last.
 */
export function track(reader: ResourceId, stream: ResourceId, asAccepted: boolean): [boolean, number, number];
/** Keeps a connection in this loop for as long as the process lasts. */
export function anchor(stream: ResourceId): void;
/** Whether a stream's connection has gone to another loop, or has been refused. */
export function hasMoved(stream: ResourceId): boolean;
/** With `awaitsRequest`, no other response is owed and the connection stays open. */
export function responseSent(reader: ResourceId, status: number, awaitsRequest: boolean): void;
/** Names the key of requests' marks in async contexts. Returns whether marks are wanted. */
export function traceBlocks(key: object): boolean;
export function hasMetricsPort(): boolean;
/** Called at each scrape. The listener is to call publishMetrics(). */
export function onMetricsWanted(listener: () => void): void;
/** Replaces the application's metrics from this process: see parse_exposition(). */
export function publishMetrics(text: string): void;
