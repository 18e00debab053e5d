// Generated from src/inspector/bindings/inspector.cc by `make declarations`. Do not edit.

import type { AnyFunction, Narrowed } from './common';
import type { ResourceId } from './resource';

export interface Hooks {
  /** For the domains that lib/ has. Returns whether it has answered. */
  onCommand: Narrowed<AnyFunction, (session: number, message: string) => boolean>;
  onDisconnect: Narrowed<AnyFunction, (session: number) => void>;
  onAsyncStacks: Narrowed<AnyFunction, (areWanted: boolean) => void>;
  /** Adds to the names that a debugger's console has. */
  onCommandLine: Narrowed<AnyFunction, (names: object) => void>;
  /** The server listens on more than loopback. */
  onExposed: Narrowed<AnyFunction, () => void>;
}
export function setHooks(hooks: Hooks): void;
/**
 * Starts a session with this thread, and returns its number. `listener` gets each message at once, in the middle of
 * whatever caused it. What it throws is lost.
 */
export function connect(listener: Narrowed<AnyFunction, (message: string) => void>): number;
export function dispatch(session: number, message: string): void;
export function disconnect(session: number): void;
/** Sends a message from one of lib/'s domains, in any of this thread's sessions. */
export function sendToClient(session: number, message: string): void;
/** Starts a session with the main thread, and returns a resource. `listener` interrupts scripts. */
export function connectToMain(listener: Narrowed<AnyFunction, (message: string) => void>): number;
export function dispatchToMain(session: ResourceId, message: string): void;
/** Starts the server and prints its URL. What is left out stays as the flags have it. */
export function open(host?: string, port?: number): void;
export function close(): void;
export function url(): string | undefined;
export function port(): number;
export function setPort(port: number): void;
/** Blocks until a client sends Runtime.runIfWaitingForDebugger. */
export function waitForDebugger(): void;
/** The same in a new worker, for as long as a session of the main thread wants it. */
export function waitForWatcher(): void;
/** Pauses in the next JavaScript function that is called. */
export function pauseOnNextCall(): void;
export function waitForDisconnect(): void;
export function reportUncaught(error: unknown): void;
/** Whether a debugger is connected to the server. */
export function isAttached(): boolean;
/** Whether there is a session or a server. */
export function isWatched(): boolean;
/** Makes a function that calls both, the first only if isWatched(). */
export function joinConsole(
  forDebugger: Narrowed<AnyFunction, (...args: unknown[]) => unknown>,
  own: Narrowed<AnyFunction, (...args: unknown[]) => unknown>,
): (...args: unknown[]) => unknown;
export function isInJoinedCall(): boolean;
export function taskScheduled(id: number | bigint, name: string): void;
export function taskStarted(id: number | bigint): void;
export function taskFinished(id: number | bigint): void;
export function taskCanceled(id: number | bigint): void;
export function startCoverage(folder: string): void;
/** `entry` is the JSON of a value in the coverage file's "source-map-cache". */
export function addSourceMap(url: string, entry: string): void;
/** Makes the script's offsets count the byte order mark that its loader dropped. */
export function countDroppedMark(url: string): void;
/** Writes a file now, and counts from 0 again. */
export function takeCoverage(): void;
export function stopCoverage(): void;
/** Writes the last file, and on the main thread those of the workers too. */
export function finishCoverage(): void;
/** What Network.loadNetworkResource can load. All threads share them. */
export function putResource(url: string, contents: string): void;
export function findResource(url: string): string | undefined;
