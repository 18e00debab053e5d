// process.binding(): the tables that old packages read as they load. gyre calls through only one of them, `spawn_sync`.

import { buffer } from '../core/buffer/public';
import { ERR_NOT_IMPLEMENTED } from '../core/errors/common';
import { errorName, systemErrors } from '../core/errors/system';
import { getSystemErrorMap } from '../core/util/system-errors';
import { bareBuiltins } from '../host/modules/builtins';
import { constants as fs } from '../io/fs/constants';
import { constants as os } from '../io/os/constants';

function readFileUtf8(path: string, flag?: string): string {
  return require(import('../io/fs/public')).fs.readFileSync(path, { encoding: 'utf8', flag }) as string;
}

/** mock-fs stores its fake file system here. Were that allowed, a test's writes would reach the real files. */
const refuseNewMembers: ProxyHandler<object> = {
  defineProperty(table, key, descriptor) {
    if (!(key in table)) throw ERR_NOT_IMPLEMENTED(`Replacing the file system through process.binding('fs')`);
    return Reflect.defineProperty(table, key, descriptor);
  },
};

const TABLES: Record<string, () => object> = {
  // safer-buffer, and so iconv-lite
  buffer: () => ({ kMaxLength: buffer.kMaxLength, kStringMaxLength: buffer.kStringMaxLength }),
  // tmp 0.0.33, and so inquirer 8, Yarn and Prisma's CLI
  constants: () => ({
    fs,
    os,
    crypto: require(import('../io/crypto/constants')).constants,
    zlib: require(import('../io/zlib/constants')).constants,
  }),
  // Yarn's Plug'n'Play wraps this to make the loaders use its patched fs.readFileSync(), as gyre's do anyway.
  fs: () => new Proxy({ readFileUtf8 }, refuseNewMembers),
  // http-deceiver, and so spdy and webpack-dev-server
  http_parser: () => ({
    HTTPParser: require(import('../protocols/http/standalone-parser')).HTTPParser,
    methods: require(import('../native/http')).methods(),
  }),
  // builtin-modules 1 and 2, for the keys. The values are Node's sources, which gyre lacks.
  natives: () => Object.fromEntries(bareBuiltins.map((name) => [name, ''])),
  // process-on-spawn and spawn-wrap, and so nyc
  spawn_sync: () => require(import('../io/child-process/sync')).launcher,
  // lodash, whose type tests fall back on it
  util: () => ({ ...require(import('../core/util/types')) }),
  // execa 0.x
  uv: () => ({
    ...Object.fromEntries(Array.from(systemErrors(), ([errno, [name]]) => [`UV_${name}`, errno])),
    errname: errorName,
    getErrorMap: getSystemErrorMap,
  }),
};

const made = new Map<string, object>();

export function binding(given: unknown): object {
  const name = `${given}`;
  if (!Object.hasOwn(TABLES, name)) throw ERR_NOT_IMPLEMENTED(`process.binding('${name}')`);
  return made.getOrInsertComputed(name, TABLES[name]);
}
