// WASI's system calls on files and folders. Pointers are addresses in `memory()`, and a failure is thrown.

import type { BigIntStats } from 'node:fs';
import { Buffer } from '../../core/buffer/buffer';
import { fs as ownFs } from '../../io/fs/public';
import { FileType, fail, fileTypeOf, type Memory } from './abi';
import { type Descriptor, type Descriptors, describe } from './descriptors';

const fs = ownFs as unknown as typeof import('node:fs');
const { constants } = fs;
const EXACT = { bigint: true } as const;

const FOLLOW_LINK = 1;
const APPEND = 1;
// The host's flag for each bit of WASI's `oflags` and `fdflags`.
const OPEN_FLAGS = [constants.O_CREAT, constants.O_DIRECTORY, constants.O_EXCL, constants.O_TRUNC];
const FD_FLAGS = [constants.O_APPEND, constants.O_DSYNC, constants.O_NONBLOCK, constants.O_SYNC, constants.O_SYNC];
const hostFlags = (table: number[], bits: number) =>
  table.reduce((all, flag, i) => (bits & (1 << i) ? all | flag : all), 0);

const ALL_RIGHTS = (1n << 30n) - 1n;
const READ_RIGHTS = (1n << 1n) | (1n << 14n); // fd_read and fd_readdir.
const WRITE_RIGHTS = (1n << 6n) | (1n << 8n) | (1n << 22n); // fd_write, fd_allocate and fd_filestat_set_size.
const SEEK_RIGHTS = (1n << 2n) | (1n << 5n); // A C library takes a device without these for a terminal.

/** Seconds for utimes(). Two bits of `flags` are for each time: "as given" and "now". */
function timesToSet(now: BigIntStats, accessed: bigint, modified: bigint, flags: number): [number, number] {
  const pick = (bits: number, given: bigint, kept: bigint) => {
    if (bits === 3) fail('EINVAL');
    return bits === 2 ? Date.now() / 1e3 : Number(bits === 1 ? given : kept) / 1e9;
  };
  return [pick(flags & 3, accessed, now.atimeNs), pick((flags >> 2) & 3, modified, now.mtimeNs)];
}

/** The module expects to wait, but the process may have made a standard stream non-blocking. */
function waiting(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function fileCalls(files: Descriptors, memory: () => Memory) {
  const pathAt = (folder: number, address: number, length: number, lookup = 0) =>
    files.resolve(folder, memory().text(address, length), (lookup & FOLLOW_LINK) !== 0);
  const sizeOf = ({ fd }: Descriptor) => fs.fstatSync(fd).size;
  const positionOf = (file: Descriptor) => file.position ?? fail('ESPIPE');
  const preopenedName = (fd: number) => Buffer.from(files.get(fd).preopenedAs ?? fail('EINVAL'));

  function putStats(address: number, stats: BigIntStats): void {
    const { dev, ino, nlink, size, atimeNs, mtimeNs, ctimeNs } = stats;
    for (const [i, value] of [dev, ino, fileTypeOf(stats), nlink, size, atimeNs, mtimeNs, ctimeNs].entries())
      memory().set64(address + 8 * i, value);
  }

  function transfer(move: typeof fs.readvSync, fd: number, list: number, count: number, result: number, at?: bigint) {
    const file = files.get(fd);
    const buffers = memory().vectors(list, count);
    const position = at === undefined ? file.position : Number(at);
    const once = () => (count === 0 ? 0 : move(file.fd, buffers, position));
    const moved = file.path ? once() : waiting(once);
    if (at === undefined && file.position !== undefined)
      file.position = move === fs.writevSync && file.flags & APPEND ? sizeOf(file) : file.position + moved;
    memory().set32(result, moved);
  }

  function list(path: string): NonNullable<Descriptor['listing']> {
    return fs.readdirSync(path).flatMap((name) => {
      const stats = fs.lstatSync(`${path}/${name}`, { ...EXACT, throwIfNoEntry: false });
      return stats ? [{ name: Buffer.from(name), inode: stats.ino, type: fileTypeOf(stats) }] : [];
    });
  }

  return {
    fd_advise: (fd: number) => void files.get(fd),
    fd_allocate(fd: number, offset: bigint, length: bigint) {
      const file = files.get(fd);
      if (sizeOf(file) < offset + length) fs.ftruncateSync(file.fd, Number(offset + length));
    },
    fd_close: (fd: number) => files.close(fd),
    fd_renumber: (from: number, to: number) => files.move(from, to),
    fd_datasync: (fd: number) => fs.fdatasyncSync(files.get(fd).fd),
    fd_sync: (fd: number) => fs.fsyncSync(files.get(fd).fd),
    fd_fdstat_get(fd: number, result: number) {
      const { type, flags } = files.get(fd);
      memory().set64(result, type | (flags << 16));
      memory().set64(result + 8, type === FileType.CharacterDevice ? ALL_RIGHTS & ~SEEK_RIGHTS : ALL_RIGHTS);
      memory().set64(result + 16, ALL_RIGHTS);
    },
    fd_fdstat_set_flags(fd: number, flags: number) {
      if (flags !== files.get(fd).flags) fail('ENOTSUP');
    },
    fd_fdstat_set_rights: () => fail('ENOTSUP'),
    fd_filestat_get: (fd: number, result: number) => putStats(result, fs.fstatSync(files.get(fd).fd, EXACT)),
    fd_filestat_set_size: (fd: number, size: bigint) => fs.ftruncateSync(files.get(fd).fd, Number(size)),
    fd_filestat_set_times(number: number, accessed: bigint, modified: bigint, flags: number) {
      const { fd } = files.get(number);
      fs.futimesSync(fd, ...timesToSet(fs.fstatSync(fd, EXACT), accessed, modified, flags));
    },
    fd_read: (fd: number, list: number, count: number, result: number) =>
      transfer(fs.readvSync, fd, list, count, result),
    fd_write: (fd: number, list: number, count: number, result: number) =>
      transfer(fs.writevSync, fd, list, count, result),
    fd_pread: (fd: number, list: number, count: number, at: bigint, result: number) =>
      transfer(fs.readvSync, fd, list, count, result, at),
    fd_pwrite: (fd: number, list: number, count: number, at: bigint, result: number) =>
      transfer(fs.writevSync, fd, list, count, result, at),
    fd_seek(fd: number, offset: bigint, whence: number, result: number) {
      const file = files.get(fd);
      const position = Number(offset) + [0, positionOf(file), whence === 2 ? sizeOf(file) : 0][whence];
      if (!(position >= 0)) fail('EINVAL');
      file.position = position;
      memory().set64(result, position);
    },
    fd_tell: (fd: number, result: number) => memory().set64(result, positionOf(files.get(fd))),
    fd_prestat_get: (fd: number, result: number) => memory().set64(result, BigInt(preopenedName(fd).length) << 32n),
    fd_prestat_dir_name(fd: number, address: number, length: number) {
      const name = preopenedName(fd);
      if (name.length > length) fail('ENOBUFS');
      name.copy(memory().bytes(address, length));
    },
    fd_readdir(fd: number, address: number, length: number, cookie: bigint, result: number) {
      const folder = files.get(fd);
      if (cookie === 0n || !folder.listing) folder.listing = list(folder.path ?? fail('ENOTDIR'));
      const into = memory().bytes(address, length);
      let used = 0;
      // The last entry may be cut off, and the module then asks again from there.
      for (let i = Math.max(Number(cookie), 0); i < folder.listing.length && used < length; i++) {
        const { name, inode, type } = folder.listing[i];
        const head = new BigUint64Array([BigInt(i + 1), inode, BigInt(name.length) | (BigInt(type) << 32n)]);
        used += Buffer.concat([new Uint8Array(head.buffer), name]).copy(into, used);
      }
      memory().set32(result, used);
    },

    path_open(
      ...[folder, lookup, address, length, openFlags, rights, , fdFlags, result]: [
        ...[number, number, number, number, number],
        ...[bigint, bigint, number, number],
      ]
    ) {
      const path = pathAt(folder, address, length, lookup);
      const given = hostFlags(OPEN_FLAGS, openFlags) | hostFlags(FD_FLAGS, fdFlags);
      const writes = rights & WRITE_RIGHTS && !(given & constants.O_DIRECTORY);
      const access = !writes ? constants.O_RDONLY : rights & READ_RIGHTS ? constants.O_RDWR : constants.O_WRONLY;
      const fd = fs.openSync(path, access | given | constants.O_NOFOLLOW);
      memory().set32(result, files.add(describe(fd, fdFlags, path.replace(/(.)\/+$/, '$1'))));
    },
    path_create_directory: (fd: number, path: number, length: number) => void fs.mkdirSync(pathAt(fd, path, length)),
    path_remove_directory: (fd: number, path: number, length: number) => fs.rmdirSync(pathAt(fd, path, length)),
    path_unlink_file: (fd: number, path: number, length: number) => fs.unlinkSync(pathAt(fd, path, length)),
    path_filestat_get: (fd: number, lookup: number, path: number, length: number, result: number) =>
      putStats(result, fs.lstatSync(pathAt(fd, path, length, lookup), EXACT)),
    path_filestat_set_times(
      fd: number,
      lookup: number,
      at: number,
      length: number,
      ...times: [bigint, bigint, number]
    ) {
      const path = pathAt(fd, at, length, lookup);
      fs.lutimesSync(path, ...timesToSet(fs.lstatSync(path, EXACT), ...times));
    },
    path_link: (fd: number, lookup: number, path: number, length: number, ...to: [number, number, number]) =>
      fs.linkSync(pathAt(fd, path, length, lookup), pathAt(...to)),
    path_rename: (fd: number, path: number, length: number, ...to: [number, number, number]) =>
      fs.renameSync(pathAt(fd, path, length), pathAt(...to)),
    path_symlink: (target: number, length: number, ...at: [number, number, number]) =>
      fs.symlinkSync(memory().text(target, length), pathAt(...at)),
    path_readlink(fd: number, path: number, length: number, address: number, room: number, result: number) {
      const target = fs.readlinkSync(pathAt(fd, path, length), 'buffer');
      memory().set32(result, target.copy(memory().bytes(address, room)));
    },
  };
}
