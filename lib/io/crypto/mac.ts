// createMac(): any of OpenSSL's message authentication codes.

import { allocateUnpooled } from '../../core/buffer/allocate';
import { callableClass } from '../../core/classes/callable';
import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { defineError } from '../../core/errors/define';
import { checkObject, checkString, checkUint32 } from '../../core/errors/validate';
import * as native from '../../native/crypto-digest';
import type { TransformCallback } from '../../streams/node/transform';
import { type Fields, inputEncoding, toBytes, toOutput } from './data';
import { toSecret } from './key-material';
import { kStreamOptions, LazyTransform, relay } from './lazy-stream';

const ERR_CRYPTO_MAC_FINALIZED = defineError('ERR_CRYPTO_MAC_FINALIZED', Error, 'MAC already finalized');
const ERR_CRYPTO_INVALID_MAC = defineError(
  'ERR_CRYPTO_INVALID_MAC',
  TypeError,
  (name: string) => `Invalid MAC: ${name}`,
);

// OpenSSL would ignore an option that does not apply, so each algorithm lists its own.
type Options = { required?: string[]; optional?: string[] };
const KMAC: Options = { optional: ['customization', 'outputLength'] };
const BLAKE2: Options = { optional: ['customization', 'salt', 'outputLength'] };
const ALGORITHMS = new Map<string, Options>([
  ['blake2bmac', BLAKE2],
  ['blake2smac', BLAKE2],
  ['cmac', { required: ['cipher'] }],
  ['gmac', { required: ['cipher', 'iv'] }],
  ['hmac', { required: ['digest'] }],
  ['kmac-128', KMAC],
  ['kmac-256', KMAC],
  ['kmac128', KMAC],
  ['kmac256', KMAC],
  ['poly1305', {}],
  ['siphash', { optional: ['outputLength'] }],
]);

function toSettings(algorithm: string, options: Fields): native.MacSettings {
  const known = ALGORITHMS.get(algorithm.toLowerCase());
  if (!known) throw ERR_CRYPTO_INVALID_MAC(algorithm);
  const { required = [], optional = [] } = known;
  function read<T>(name: string, convert: (value: unknown, name: string) => T): T | undefined {
    const value = options[name];
    if (value === undefined) {
      if (required.includes(name))
        throw ERR_INVALID_ARG_VALUE(`options.${name}`, value, `is required for ${algorithm.toUpperCase()}`);
      return undefined;
    }
    if (!required.includes(name) && !optional.includes(name))
      throw ERR_INVALID_ARG_VALUE(`options.${name}`, value, `is not supported by MAC ${algorithm}`);
    return convert(value, `options.${name}`);
  }
  const text = (value: unknown, name: string) => {
    checkString(value, name);
    return value;
  };
  const count = (value: unknown, name: string) => {
    checkUint32(value, name);
    return value;
  };
  return {
    algorithm,
    digest: read('digest', text),
    cipher: read('cipher', text),
    iv: read('iv', toBytes),
    customization: read('customization', toBytes),
    salt: read('salt', toBytes),
    length: read('outputLength', count),
  };
}

const kRunning = Symbol('kRunning');

class MacMembers extends LazyTransform {
  declare [kRunning]: native.Mac | undefined;

  update(data: string | ArrayBufferView, encoding?: unknown): this {
    native.updateMac(runningMac(this), data, inputEncoding(data, encoding));
    return this;
  }

  final(outputEncoding?: unknown): Buffer | string {
    const running = runningMac(this);
    this[kRunning] = undefined;
    const tag = allocateUnpooled(native.macSize(running));
    native.finishMac(running, tag, tag.length);
    return toOutput(tag, outputEncoding);
  }

  override _transform(chunk: unknown, encoding: string, callback: TransformCallback): void {
    relay(() => void this.update(chunk as string, encoding), callback);
  }

  override _flush(callback: TransformCallback): void {
    relay(() => this.final(), callback);
  }
}

function runningMac(mac: MacMembers): native.Mac {
  const running = mac[kRunning];
  if (!running) throw ERR_CRYPTO_MAC_FINALIZED();
  return running;
}

const Mac = callableClass(function Mac(this: MacMembers, running: native.Mac, options: object) {
  this[kStreamOptions] = options;
  this[kRunning] = running;
}, MacMembers);

export function createMac(algorithm: unknown, key: unknown, options: unknown = {}): MacMembers {
  checkString(algorithm, 'algorithm');
  checkObject(options, 'options');
  const running = native.createMac(toSettings(algorithm, options as Fields));
  native.startMac(running, toSecret(key));
  return new Mac(running, options);
}

export const getMacs = (): string[] => [...ALGORITHMS.keys()];
