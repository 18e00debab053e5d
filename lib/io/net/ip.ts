import { ipVersion } from '../../native/socket';

export function isIP(text: unknown): number {
  return ipVersion(`${text}`);
}

export function isIPv4(text: unknown): boolean {
  return isIP(text) === 4;
}

export function isIPv6(text: unknown): boolean {
  return isIP(text) === 6;
}
