// Generated from src/bindings/net/dns.cc by `make declarations`. Do not edit.

import type { AnyFunction, Done, Narrowed } from './common';
import type { ResourceId } from './resource';

/** The result is a negative errno if the lookup fails. */
export type LookupCallback<T> = Done<T | number>;
export interface DnsRecord {
  type: string;
  ttl: number;
  /** In the order that they have on the wire. */
  fields: (number | string | ArrayBuffer)[];
}
/** `error` is empty, or a code such as "ENOTFOUND". */
export type QueryCallback = (error: string, records: DnsRecord[]) => void;
/** On the thread pool. Version 0 means both. */
export function lookUpHost(
  name: string,
  ipVersion: number,
  flags: number,
  callback: Narrowed<AnyFunction, LookupCallback<string[]>>,
): void;
/** On the thread pool. */
export function lookUpService(
  ip: string,
  port: number,
  callback: Narrowed<AnyFunction, LookupCallback<[host: string, service: string]>>,
): void;
/** Makes a resolver. It keeps the process running only while it has a query. */
export function open(timeout: number, tries: number, maxTimeout: number): ResourceId;
export function query(id: ResourceId, name: string, type: string, callback: QueryCallback): void;
/** Gives PTR records, which may repeat. */
export function reverse(id: ResourceId, ip: string, callback: QueryCallback): void;
export function cancel(id: ResourceId): void;
/** "10.0.0.1:53,[::1]:53". */
export function servers(id: ResourceId): string;
export function setServers(id: ResourceId, servers: string): void;
/** For the servers of the address's family. */
export function setLocalAddress(id: ResourceId, ip: string): void;
export const AI_ADDRCONFIG: number;
export const AI_ALL: number;
export const AI_V4MAPPED: number;
