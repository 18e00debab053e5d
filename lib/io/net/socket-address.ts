import { defineCodec } from '../../core/classes/codecs';
import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { inspectValue } from '../../core/errors/describe';
import { checkInteger, checkObject, checkString } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { canonicalIp, ipVersion } from '../../native/socket';
import { toPort } from './address';
import { ERR_INVALID_ADDRESS } from './errors';

const urls = lazy(() => require(import('../../core/url/url')));

interface Fields {
  address: string;
  port: number;
  family: string;
  flowlabel: number;
}

// A property and not a private field, so that assert and Jest can tell two addresses apart.
const kFields = Symbol('fields');

export class SocketAddress {
  declare readonly [kFields]: Fields;

  static isSocketAddress(value: unknown): value is SocketAddress {
    return typeof value === 'object' && value !== null && kFields in value;
  }

  /** Reads "1.2.3.4:80" or "[::1]:80". */
  static parse(input: string): SocketAddress | undefined {
    checkString(input, 'input');
    const url = urls().URL.parse(`http://${input}`);
    const address = url?.hostname.replace(/^\[|\]$/g, '') ?? '';
    const version = ipVersion(address);
    if (!url || version === 0) return undefined;
    // A URL leaves out its scheme's own port.
    const port = url.port || (urls().URL.parse(`https://${input}`)?.port ?? '');
    return new SocketAddress({ address, port: Number(port), family: `ipv${version}` });
  }

  constructor(options: Partial<Fields> = {}) {
    checkObject(options, 'options');
    const { family: given = 'ipv4', port = 0, flowlabel = 0 } = options;
    const family = typeof given === 'string' ? given.toLowerCase() : given;
    if (family !== 'ipv4' && family !== 'ipv6') throw ERR_INVALID_ARG_VALUE('options.family', given);
    const { address = family === 'ipv4' ? '127.0.0.1' : '::' } = options;
    checkString(address, 'options.address');
    const portNumber = toPort(port, 'options.port');
    checkInteger(flowlabel, 'options.flowlabel', 0, 2 ** 20 - 1);
    if (`ipv${ipVersion(address)}` !== family) throw ERR_INVALID_ADDRESS();
    this[kFields] = {
      address: canonicalIp(address) as string,
      port: portNumber,
      family,
      flowlabel: family === 'ipv6' ? flowlabel : 0,
    };
  }

  get address(): string {
    return this[kFields].address;
  }

  get port(): number {
    return this[kFields].port;
  }

  get family(): string {
    return this[kFields].family;
  }

  get flowlabel(): number {
    return this[kFields].flowlabel;
  }

  toJSON(): Fields {
    return { ...this[kFields] };
  }

  [Symbol.for('nodejs.util.inspect.custom')](depth: number, options: object): unknown {
    return depth < 0 ? this : `SocketAddress ${inspectValue(this[kFields], options)}`;
  }
}

defineCodec(module.id, SocketAddress, {
  pack: (address) => address.toJSON(),
  unpack: (fields) => new SocketAddress(fields),
});
