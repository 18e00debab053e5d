import { checkString } from '../errors/validate';
import { nameFunctions } from './names';
import { pathModule, posix } from './posix';
import { collapse } from './segments';

const DRIVE = /^[a-z]:/i;
const ROOT = /^(?:[\\/]{2}[^\\/]+[\\/]+[^\\/]+[\\/]?|[a-z]:[\\/]?|[\\/])/i;
const SHARE = /^\\\\([^\\]+)\\+([^\\]+)/;
const RESERVED_DEVICE = /^(?:CON|PRN|AUX|NUL|(?:COM|LPT)[1-9¹²³]):/i;

interface Parts {
  /** "C:", "\\server\share", "\\?" or nothing. */
  device: string;
  rooted: boolean;
  rest: string;
}

const withBackslashes = (path: string) => path.replaceAll('/', '\\');

function split(path: string): Parts {
  const share = SHARE.exec(path);
  if (share) {
    const [whole, server, name] = share;
    if (server === '.' || server === '?') return { device: `\\\\${server}`, rooted: true, rest: path.slice(4) };
    return { device: `\\\\${server}\\${name}`, rooted: true, rest: path.slice(whole.length) };
  }
  const device = DRIVE.test(path) ? path.slice(0, 2) : '';
  return { device, rooted: path[device.length] === '\\', rest: path.slice(device.length) };
}

// Windows keeps a working directory for each drive.
function workingDirectory(device: string): string {
  if (device === '') return process.cwd();
  const directory = process.env[`=${device}`] || process.cwd();
  const onOtherDrive = directory[2] === '\\' && directory.slice(0, 2).toLowerCase() !== device.toLowerCase();
  return onOtherDrive ? `${device}\\` : directory;
}

function resolve(...paths: string[]): string {
  let device = '';
  let rooted = false;
  let rest = '';
  for (let i = paths.length - 1; i >= -1 && !(rooted && device); i--) {
    const path = i < 0 ? workingDirectory(device) : paths[i];
    checkString(path, `paths[${i}]`);
    const parts = split(withBackslashes(path));
    if (device && parts.device && parts.device.toLowerCase() !== device.toLowerCase()) continue;
    device ||= parts.device;
    if (rooted) continue;
    rest = `${parts.rest}\\${rest}`;
    rooted = parts.rooted;
  }
  return `${device}${rooted ? '\\' : ''}${collapse(rest, '\\', rooted)}` || '.';
}

function normalize(path: string): string {
  checkString(path, 'path');
  const text = withBackslashes(path);
  const reserved = RESERVED_DEVICE.exec(text)?.[0];
  const { device, rooted, rest } = reserved
    ? { device: `.\\${reserved}`, rooted: false, rest: text.slice(reserved.length) }
    : split(text);
  let body = collapse(rest, '\\', rooted) || (rooted ? '' : '.');
  if (body !== '' && text.endsWith('\\')) body += '\\';
  if (rooted) return `${device}\\${body}`;
  // A relative path must not come out as one that Windows would take for a drive.
  const looksLikeDrive = device === '' && (DRIVE.test(body) || /:(?:\\|$)/.test(text));
  return looksLikeDrive ? `.\\${body}` : device + body;
}

function isAbsolute(path: string): boolean {
  checkString(path, 'path');
  return /^(?:[a-z]:)?[\\/]/i.test(path);
}

function join(...paths: string[]): string {
  for (const path of paths) checkString(path, 'path');
  const parts = paths.filter((path) => path !== '').map(withBackslashes);
  if (parts.length === 0) return '.';
  // Only the first part can make the result a share.
  const joined = /^\\\\[^\\]/.test(parts[0]) ? parts.join('\\') : parts.join('\\').replace(/^\\+/, '\\');
  // What follows a device's name is not a path to be folded.
  return joined.split('\\').some((segment) => RESERVED_DEVICE.test(segment)) ? joined : normalize(joined);
}

const segmentsOf = (path: string) => path.split('\\').filter((segment) => segment !== '');

function relative(from: string, to: string): string {
  checkString(from, 'from');
  checkString(to, 'to');
  const target = resolve(to);
  const source = segmentsOf(resolve(from).toLowerCase());
  const lowered = segmentsOf(target.toLowerCase());
  let shared = 0;
  while (shared < source.length && source[shared] === lowered[shared]) shared++;
  if (shared === 0 && source.length > 0 && target !== '\\') return target;
  return source.slice(shared).fill('..').concat(segmentsOf(target).slice(shared)).join('\\');
}

function toNamespacedPath(path: string): string {
  if (typeof path !== 'string' || path === '') return path;
  const resolved = resolve(path);
  if (resolved.length <= 2) return path;
  if (/^\\\\[^?.]/.test(resolved)) return `\\\\?\\UNC\\${resolved.slice(2)}`;
  return /^[a-z]:\\/i.test(resolved) ? `\\\\?\\${resolved}` : resolved;
}

const names = nameFunctions({
  separator: '\\',
  rootLength: (path) => ROOT.exec(path)?.[0].length ?? 0,
  driveLength: (path) => (DRIVE.test(path) ? 2 : 0),
});

export const win32 = pathModule(
  { resolve, normalize, isAbsolute, join, relative, toNamespacedPath, ...names },
  '\\',
  ';',
);
Object.assign(win32, { win32, posix });
