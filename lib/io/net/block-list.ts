import { defineCodec } from '../../core/classes/codecs';
import { allowProxies } from '../../core/classes/proxied';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { inspectValue } from '../../core/errors/describe';
import { checkArray, checkInt32, checkString } from '../../core/errors/validate';
import * as native from '../../native/ip-set';
import { ipVersion } from '../../native/socket';
import { SocketAddress } from './socket-address';

type Given = string | SocketAddress;

/** A rule's text, and the addresses that it covers. */
interface Rule {
  text: string;
  span: [first: string, last: string, hostBits: number];
}

function toAddress(given: Given, name: string, family: unknown = 'ipv4'): SocketAddress {
  if (SocketAddress.isSocketAddress(given)) return given;
  checkString(given, name);
  checkString(family, 'family');
  return new SocketAddress({ address: given, family });
}

function describe(kind: string, { address, family }: SocketAddress): string {
  return `${kind}: ${family === 'ipv4' ? 'IPv4' : 'IPv6'} ${address}`;
}

function addressRule(given: Given, family?: string): Rule {
  const one = toAddress(given, 'address', family);
  return { text: describe('Address', one), span: [one.address, one.address, 0] };
}

function rangeRule(start: Given, end: Given, family?: string): Rule {
  const first = toAddress(start, 'start', family);
  const last = toAddress(end, 'end', family);
  return { text: `${describe('Range', first)}-${last.address}`, span: [first.address, last.address, 0] };
}

function subnetRule(given: Given, prefix: number, family?: string): Rule {
  const network = toAddress(given, 'network', family);
  const bits = network.family === 'ipv4' ? 32 : 128;
  checkInt32(prefix, 'prefix', 0, bits);
  return { text: `${describe('Subnet', network)}/${prefix}`, span: [network.address, network.address, bits - prefix] };
}

function cidrRule(cidr: unknown): Rule {
  checkString(cidr, 'cidr');
  const slash = cidr.lastIndexOf('/');
  if (slash < 0) throw ERR_INVALID_ARG_VALUE('cidr', cidr, 'must contain a prefix length (e.g. "10.0.0.0/8")');
  const prefix = cidr.slice(slash + 1);
  if (!/^\d+$/.test(prefix)) throw ERR_INVALID_ARG_VALUE('cidr', cidr, 'prefix length must be a valid integer');
  return subnetRule(cidr.slice(0, slash), Number(prefix), cidr.includes(':') ? 'ipv6' : 'ipv4');
}

/** Nothing for text that is no rule. */
function parseRule(text: string): Rule | undefined {
  const [, kind, family, first, second] = /^(\w+): (IPv[46]) ([\da-f.:]+)(?:[-/]([\da-f.:]+))?$/i.exec(text) ?? [];
  if (kind === 'Address') return addressRule(first, family);
  if (kind === 'Range') return rangeRule(first, second, family);
  return kind === 'Subnet' ? subnetRule(first, Number(second), family) : undefined;
}

export class BlockList {
  static readonly PRIVATE_RANGES = Object.freeze(
    '10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 127.0.0.0/8 ::1/128 169.254.0.0/16 fe80::/10 fc00::/7'.split(' '),
  );

  /** Shared with the list's clones. */
  #rules = native.create();

  static {
    defineCodec(module.id, BlockList, {
      pack: (list) => list.#rules,
      unpack(rules) {
        const list = new BlockList();
        list.#rules = rules;
        return list;
      },
    });
  }

  static isBlockList(value: unknown): value is BlockList {
    return typeof value === 'object' && value !== null && #rules in value;
  }

  addAddress(address: Given, family?: string): void {
    this.#add(addressRule(address, family));
  }

  addAddresses(addresses: Given[], family?: string): void {
    checkArray(addresses, 'addresses');
    for (const rule of addresses.map((address) => addressRule(address, family))) this.#add(rule);
  }

  addRange(start: Given, end: Given, family?: string): void {
    this.#add(rangeRule(start, end, family));
  }

  addSubnet(network: Given, prefix: number, family?: string): void {
    this.#add(subnetRule(network, prefix, family));
  }

  addCIDR(cidr: string): void {
    this.#add(cidrRule(cidr));
  }

  addCIDRs(cidrs: string[]): void {
    checkArray(cidrs, 'cidrs');
    for (const rule of cidrs.map(cidrRule)) this.#add(rule);
  }

  removeAddress(address: Given, family?: string): void {
    this.#remove(addressRule(address, family));
  }

  removeRange(start: Given, end: Given, family?: string): void {
    this.#remove(rangeRule(start, end, family));
  }

  removeSubnet(network: Given, prefix: number, family?: string): void {
    this.#remove(subnetRule(network, prefix, family));
  }

  removeCIDR(cidr: string): void {
    this.#remove(cidrRule(cidr));
  }

  clear(): void {
    native.clear(this.#rules);
  }

  check(address: Given, family = 'ipv4'): boolean {
    if (SocketAddress.isSocketAddress(address)) return native.contains(this.#rules, address.address);
    checkString(address, 'address');
    checkString(family, 'family');
    return family.toLowerCase() === `ipv${ipVersion(address)}` && native.contains(this.#rules, address);
  }

  /** Addresses, then subnets, then ranges; the newest of each first. */
  get rules(): string[] {
    const texts = native.texts(this.#rules);
    return ['Address', 'Subnet', 'Range'].flatMap((kind) => texts.filter((text) => text.startsWith(kind)));
  }

  get size(): number {
    return native.size(this.#rules);
  }

  toJSON(): string[] {
    return this.rules;
  }

  fromJSON(data: string | string[]): void {
    const texts: unknown = typeof data === 'string' ? JSON.parse(data) : data;
    if (!Array.isArray(texts) || !texts.every((text) => typeof text === 'string'))
      throw ERR_INVALID_ARG_TYPE('data', ['string', 'string[]'], texts);
    for (const rule of texts.map(parseRule)) if (rule) this.#add(rule);
  }

  [Symbol.for('nodejs.util.inspect.custom')](depth: number, options: object): unknown {
    return depth < 0 ? this : `BlockList ${inspectValue({ rules: this.rules }, options)}`;
  }

  #add(rule: Rule): void {
    if (!native.add(this.#rules, rule.text, ...rule.span))
      throw ERR_INVALID_ARG_VALUE('start', rule.span[0], 'must come before end');
  }

  #remove(rule: Rule): void {
    native.remove(this.#rules, rule.text);
  }
}
allowProxies(BlockList);

export function checkBlockList(value: unknown, name: string): void {
  if (!BlockList.isBlockList(value)) throw ERR_INVALID_ARG_TYPE(name, 'net.BlockList', value);
}
