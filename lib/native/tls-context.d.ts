// Generated from src/bindings/tls/context.cc by `make declarations`. Do not edit.
// Certificates, keys and lists are PEM unless a name says otherwise.

import type { Bytes } from './common';

export type Context = { readonly brand: unique symbol };
export type TrustStore = { readonly brand: unique symbol };
export interface ContextOptions {
  /** As on the wire. */
  minVersion: number;
  maxVersion: number;
  /** SSL_OP_*. */
  flags: number;
  /** Up to TLS 1.2. Empty for none. */
  ciphers: string;
  /** For TLS 1.3. Empty for OpenSSL's choice. */
  suites: string;
  groups?: string;
  signatureAlgorithms?: string;
  sessionIdContext?: string;
  sessionTimeout?: number;
  defaultTrust: boolean;
  partialChains: boolean;
}
export function create(options: ContextOptions): Context;
export function addChain(context: Context, text: Bytes): void;
export function addKey(context: Context, text: Bytes, passphrase: string): void;
export function addAuthorities(context: Context, text: Bytes): void;
export function addRevocations(context: Context, text: Bytes): void;
/** With no text, they suit the key. Returns their size in bits, or 0 if that is not known. */
export function setDhParameters(context: Context, text: Bytes | undefined): number;
export function addPkcs12(context: Context, der: Bytes, passphrase: string): void;
/** Whether setDefaultTrust() must be called before a peer is verified. */
export function lacksDefaultTrust(context: Context): boolean;
export function setDefaultTrust(context: Context, store: TrustStore): void;
export function setTicketKeys(context: Context, keys: Bytes): void;
export function ticketKeys(context: Context): ArrayBuffer;
/** As DER; empty if there is none. */
export function certificate(context: Context): ArrayBuffer;
export function issuer(context: Context): ArrayBuffer;
export function cipherNames(): string[];
/** The arguments are SSL_CERT_FILE and SSL_CERT_DIR. */
export function systemAuthorities(file: string | undefined, folders: string | undefined): string[];
export function splitCertificateFile(path: string): string[];
export function splitCertificates(text: Bytes): string[];
/** Skips an authority that is damaged, unless `strict`. */
export function createTrustStore(authorities: readonly string[], strict: boolean): TrustStore;
