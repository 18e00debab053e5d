export type Hash = { readonly hash: unique symbol };
export type Mac = { readonly mac: unique symbol };
export type SecretHandle = { readonly secret: unique symbol };
export type Bytes = ArrayBufferView | ArrayBufferLike;
/** crypto::SecureBytes: copied at the call. A string is taken as UTF-8. */
export type Copied = Bytes | string | SecretHandle;
export type Done<T> = (error: Error | null, result: T) => void;

/** Finishing a hash starts it again. */
export function createHash(algorithm: string): Hash;
export function copyHash(hash: Hash): Hash;
export function hashSize(hash: Hash): number;
export function isExtendable(hash: Hash): boolean;
export function updateHash(hash: Hash, data: string | Bytes, encoding: number): void;
export function finishHash(hash: Hash, into: Bytes): void;
export function finishHashAsText(hash: Hash, length: number, encoding: number): string;
export function hash(algorithm: string, data: Copied, length: number | undefined): Promise<ArrayBuffer>;

export interface MacSettings {
  algorithm: string;
  digest?: string;
  cipher?: string;
  iv?: Copied;
  customization?: Copied;
  salt?: Copied;
  length?: number;
}
export function createMac(settings: MacSettings): Mac;
export function startMac(mac: Mac, key: Copied): void;
/** Known once it has started. */
export function macSize(mac: Mac): number;
export function updateMac(mac: Mac, data: string | Bytes, encoding: number): void;
export function finishMac(mac: Mac, into: Bytes): void;
export function finishMacAsText(mac: Mac, length: number, encoding: number): string;
export function mac(settings: MacSettings, key: Copied, data: Copied): Promise<ArrayBuffer>;

export function equalInConstantTime(a: Bytes, b: Bytes): boolean;
export function digestNames(): string[];
export function cipherNames(): string[];
export function curveNames(): string[];
export function fipsEnabled(): boolean;
export function enableFips(enable: boolean): void;
export function loadConfiguration(path: string): void;
export function loadLegacyProvider(): void;
export function createSecureHeap(size: number, smallestAllocation: number): void;
export function secureHeapUsed(): number;
