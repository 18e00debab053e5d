// The numbers and the memory of WASI's preview 1.

import { Buffer } from '../../core/buffer/buffer';

/** In the order of their numbers, from 1. */
const ERRORS = `2BIG ACCES ADDRINUSE ADDRNOTAVAIL AFNOSUPPORT AGAIN ALREADY BADF BADMSG BUSY CANCELED CHILD CONNABORTED
  CONNREFUSED CONNRESET DEADLK DESTADDRREQ DOM DQUOT EXIST FAULT FBIG HOSTUNREACH IDRM ILSEQ INPROGRESS INTR INVAL IO
  ISCONN ISDIR LOOP MFILE MLINK MSGSIZE MULTIHOP NAMETOOLONG NETDOWN NETRESET NETUNREACH NFILE NOBUFS NODEV NOENT NOEXEC
  NOLCK NOLINK NOMEM NOMSG NOPROTOOPT NOSPC NOSYS NOTCONN NOTDIR NOTEMPTY NOTRECOVERABLE NOTSOCK NOTSUP NOTTY NXIO
  OVERFLOW OWNERDEAD PERM PIPE PROTO PROTONOSUPPORT PROTOTYPE RANGE ROFS SPIPE SRCH STALE TIMEDOUT TXTBSY XDEV NOTCAPABLE`;
const ERROR_NUMBERS = new Map(ERRORS.split(/\s+/).map((name, index) => [`E${name}`, index + 1]));

/** Ends a system call with an error, as the failures of `fs` do. */
export function fail(code: string): never {
  throw { code };
}

/** WASI's number for what a system call threw. Nothing if it is no failure of the call's. */
export function errorNumber(thrown: unknown): number | undefined {
  const code = (thrown as { code?: unknown } | undefined)?.code;
  if (typeof code !== 'string') return undefined;
  return ERROR_NUMBERS.get(code) ?? ERROR_NUMBERS.get(code.startsWith('ERR_') ? 'EINVAL' : 'EIO');
}

export const enum FileType {
  Unknown,
  BlockDevice,
  CharacterDevice,
  Directory,
  File,
  Socket = 6,
  Link,
}

type Kinds = Record<`is${'File' | 'Directory' | 'SymbolicLink' | 'CharacterDevice' | 'BlockDevice'}`, () => boolean>;

export function fileTypeOf(file: Kinds): FileType {
  if (file.isFile()) return FileType.File;
  if (file.isDirectory()) return FileType.Directory;
  if (file.isSymbolicLink()) return FileType.Link;
  if (file.isCharacterDevice()) return FileType.CharacterDevice;
  return file.isBlockDevice() ? FileType.BlockDevice : FileType.Socket;
}

/** A module's memory. An address that is outside it fails the system call. */
export class Memory {
  readonly #memory: { buffer: ArrayBufferLike };

  constructor(memory: { buffer: ArrayBufferLike }) {
    this.#memory = memory;
  }

  bytes(address: number, length: number): Buffer {
    const { buffer } = this.#memory;
    if (address + length > buffer.byteLength) fail('EOVERFLOW');
    return Buffer.from(buffer, address, length);
  }

  text(address: number, length: number): string {
    return this.bytes(address, length).toString();
  }

  /** The buffers that an array of (address, length) pairs describes. */
  vectors(address: number, count: number): Buffer[] {
    const pairs = this.bytes(address, count * 8);
    return Array.from({ length: count }, (_, i) =>
      this.bytes(pairs.readUInt32LE(i * 8), pairs.readUInt32LE(i * 8 + 4)),
    );
  }

  set32(address: number, value: number): void {
    this.bytes(address, 4).writeUInt32LE(value);
  }

  set64(address: number, value: number | bigint): void {
    this.bytes(address, 8).writeBigUInt64LE(BigInt.asUintN(64, BigInt(value)));
  }
}
