import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkArray, checkBoolean, checkInteger, checkNumber, checkObject } from '../../core/errors/validate';
import { ERR_HTTP2_TOO_MANY_CUSTOM_SETTINGS } from './errors';
import { MAX_CUSTOM_SETTINGS, type Settings } from './settings';

const DEFAULT_LIMITS = {
  maxSessionMemory: 10,
  maxHeaderListPairs: 128,
  maxSessionInvalidFrames: 1000,
  maxSessionRejectedStreams: 100,
  maxSettings: 32,
  maxReservedRemoteStreams: 200,
  maxDeflateDynamicTableSize: 4096,
  maxSendHeaderBlockLength: 65536,
  maxOutstandingPings: 10,
  maxOutstandingSettings: 10,
  maxOriginSetSize: 128,
  peerMaxConcurrentStreams: 100,
  streamResetBurst: 1000,
  streamResetRate: 33,
  paddingStrategy: 0,
};

export type Limits = typeof DEFAULT_LIMITS;

export interface SessionOptions extends Partial<Limits> {
  settings?: Settings;
  remoteCustomSettings?: number[];
  strictFieldWhitespaceValidation?: boolean;
  strictSingleValueFields?: boolean;
}

export function checkOptions(options: SessionOptions): void {
  checkObject(options, 'options');
  const { settings, remoteCustomSettings = [], strictSingleValueFields = true } = options;
  if (settings !== undefined) checkObject(settings, 'options.settings');
  checkBoolean(strictSingleValueFields, 'options.strictSingleValueFields');
  checkArray(remoteCustomSettings, 'options.remoteCustomSettings');
  if (remoteCustomSettings.length > MAX_CUSTOM_SETTINGS) throw ERR_HTTP2_TOO_MANY_CUSTOM_SETTINGS();
  for (const id of remoteCustomSettings) checkInteger(id, 'options.remoteCustomSettings', 0, 0xffff);
  limitsOf(options, false);
}

export function limitsOf(options: SessionOptions, isServer: boolean): Limits {
  const limits = { ...DEFAULT_LIMITS };
  for (const name of Object.keys(limits) as (keyof Limits)[]) {
    const value = options[name] ?? limits[name];
    checkNumber(value, `options.${name}`, 0);
    limits[name] = Math.min(Math.floor(value), 2 ** 32 - 1);
  }
  limits.maxSessionMemory = Math.max(limits.maxSessionMemory, 1) * 1e6;
  // Room for the pseudo-headers at least.
  limits.maxHeaderListPairs = Math.max(limits.maxHeaderListPairs, isServer ? 4 : 1);
  limits.maxSettings = Math.max(limits.maxSettings, 1);
  checkInteger(limits.paddingStrategy, 'options.paddingStrategy', 0, 2);
  return limits;
}

/** For an argument that may be left out. */
export function checkOptional(value: unknown, name: string): void {
  if (value !== undefined) checkObject(value, name);
}

export function checkHeaders(headers: unknown): void {
  if (headers !== undefined && (typeof headers !== 'object' || headers === null))
    throw ERR_INVALID_ARG_TYPE('headers', ['Object', 'Array'], headers);
}
