// SETTINGS, as objects and as the payload of the frame (RFC 9113, section 6.5).

import { Buffer } from '../../core/buffer/buffer';
import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkObject } from '../../core/errors/validate';
import { isTypedArray } from '../../core/util/types';
import {
  ERR_HTTP2_INVALID_PACKED_SETTINGS_LENGTH,
  ERR_HTTP2_TOO_MANY_CUSTOM_SETTINGS,
  settingOfWrongType,
  settingOutOfRange,
} from './errors';

export type Settings = Record<string, unknown> & { customSettings?: Record<string, number> };

const ENTRY_SIZE = 6;
const MAX_ID = 0xffff;
const MAX_VALUE = 2 ** 32 - 1;
export const MAX_CUSTOM_SETTINGS = 10;

/** One with no range is a boolean. Where two share an id, the later wins. */
const KNOWN: { id: number; name: string; range?: [number, number] }[] = [
  { id: 1, name: 'headerTableSize', range: [0, MAX_VALUE] },
  { id: 2, name: 'enablePush' },
  { id: 3, name: 'maxConcurrentStreams', range: [0, MAX_VALUE] },
  { id: 4, name: 'initialWindowSize', range: [0, 2 ** 31 - 1] },
  { id: 5, name: 'maxFrameSize', range: [2 ** 14, 2 ** 24 - 1] },
  { id: 6, name: 'maxHeaderListSize', range: [0, MAX_VALUE] },
  { id: 6, name: 'maxHeaderSize', range: [0, MAX_VALUE] },
  { id: 8, name: 'enableConnectProtocol' },
];

/** What holds until a peer says otherwise. */
export function initialSettings(headerListSize = MAX_VALUE): Settings {
  return {
    headerTableSize: 4096,
    enablePush: true,
    initialWindowSize: 65535,
    maxFrameSize: 16384,
    maxConcurrentStreams: MAX_VALUE,
    maxHeaderListSize: headerListSize,
    maxHeaderSize: headerListSize,
    enableConnectProtocol: false,
  };
}

export function getDefaultSettings(): Settings {
  return Object.setPrototypeOf(initialSettings(65535), null);
}

function inRange(name: string, value: unknown, min: number, max: number): number {
  if (typeof value === 'number' && value >= min && value <= max) return value;
  throw settingOutOfRange(name, value);
}

function checkedEntries(settings: Settings): Map<number, number> {
  checkObject(settings, 'settings');
  const entries = new Map<number, number>();
  for (const { id, name, range } of KNOWN) {
    const value = settings[name];
    if (value === undefined) continue;
    if (!range && typeof value !== 'boolean') throw settingOfWrongType(name, value);
    entries.set(id, range ? inRange(name, value, ...range) : Number(value));
  }
  const { customSettings = {} } = settings;
  checkObject(customSettings, 'customSettings');
  const custom = Object.entries(customSettings);
  if (custom.length > MAX_CUSTOM_SETTINGS) throw ERR_HTTP2_TOO_MANY_CUSTOM_SETTINGS();
  for (const [id, value] of custom)
    entries.set(
      inRange('customSettings:id', Number(id), 0, MAX_ID),
      inRange('customSettings:value', value, 0, MAX_VALUE),
    );
  return entries;
}

export function getPackedSettings(settings: Settings = {}): Buffer {
  const entries = checkedEntries(settings);
  const packed = Buffer.alloc(entries.size * ENTRY_SIZE);
  let at = 0;
  for (const [id, value] of entries) at = packed.writeUInt32BE(value, packed.writeUInt16BE(id, at));
  return packed;
}

/** Returns `base` with the packed entries applied. `customIds` limits which unknown ones are kept. */
export function applySettings(base: Settings, packed: Buffer, customIds?: readonly number[]): Settings {
  const settings = { ...base };
  const custom = { ...base.customSettings };
  for (let at = 0; at < packed.length; at += ENTRY_SIZE) {
    const id = packed.readUInt16BE(at);
    const value = packed.readUInt32BE(at + 2);
    const known = KNOWN.filter((setting) => setting.id === id);
    for (const { name, range } of known) settings[name] = range ? value : value !== 0;
    if (known.length > 0 || customIds?.includes(id) === false) continue;
    custom[id] = value;
    settings.customSettings = custom;
  }
  return settings;
}

export function getUnpackedSettings(packed: Uint8Array, options?: { validate?: boolean }): Settings {
  if (!isTypedArray(packed)) throw ERR_INVALID_ARG_TYPE('buf', ['Buffer', 'TypedArray'], packed);
  if (packed.length % ENTRY_SIZE !== 0) throw ERR_HTTP2_INVALID_PACKED_SETTINGS_LENGTH();
  const settings = applySettings({}, Buffer.from(packed));
  if (options?.validate) checkedEntries(settings);
  return settings;
}
