// The stream that suits each kind of standard descriptor.

import { Buffer } from '../../core/buffer/buffer';
import { errnoError } from '../../core/errors/system';
import { lazy } from '../../core/library/lazy';
import { afterImmediates } from '../../core/loop/immediates';
import { nextTick } from '../../core/loop/ticks';
import { serving } from '../../core/process/serving';
import type { Socket } from '../../io/net/socket';
import { kStopReading } from '../../io/net/symbols';
import * as native from '../../native/stdio';
import { DescriptorKind } from '../../native/stdio';
import { flushBlocking, open } from '../../native/stream';
import { Readable } from '../../streams/node/readable';
import { Writable } from '../../streams/node/writable';

const STDIN = 0;

const tty = lazy(() => require(import('../../io/tty/streams')));

type Done = (error?: Error | null) => void;

/** boot/hooks.ts supplies this. */
export const stdioHooks = {} as { setBlocking(stream: Output, blocks: boolean): number };
export type Output = Writable & { fd: number };

function openSocket(fd: number, forWriting: boolean): Socket {
  const { Socket } = require(import('../../io/net/socket'));
  const { StreamHandle } = require(import('../../io/net/stream-handle'));
  const handle = new StreamHandle(open(native.reopen(fd, forWriting)));
  return new Socket({ handle, readable: !forWriting, writable: forWriting, manualStart: true });
}

export function blockingWriter(fd: number) {
  return (chunk: string | Uint8Array, encoding: BufferEncoding, done: Done): void => {
    const status = native.writeFully(fd, encoding === 'utf8' ? chunk : toBytes(chunk, encoding));
    done(status < 0 ? errnoError(status, 'write') : null);
  };
}

function openFileOutput(fd: number): Writable {
  return Object.assign(new Writable({ write: blockingWriter(fd), decodeStrings: false }), {
    readable: false,
    _type: 'fs',
  });
}

function toBytes(chunk: string | Uint8Array, encoding: BufferEncoding): Uint8Array {
  return typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk;
}

function openOutputOfKind(fd: number): Writable {
  switch (native.descriptorKind(fd)) {
    case DescriptorKind.File:
      return openFileOutput(fd);
    case DescriptorKind.Terminal: {
      const terminal = new (tty().WriteStream)(fd);
      process.on('SIGWINCH', () => terminal._refreshSize());
      return Object.assign(terminal as unknown as Writable, { _type: 'tty' });
    }
    case DescriptorKind.Unusable:
      return new Writable({ write: (_chunk: unknown, _encoding: unknown, done: Done) => done() });
    default:
      return Object.assign(openSocket(fd, true) as unknown as Writable, { _type: 'pipe' });
  }
}

// The whole program shares these streams, so ending or destroying one leaves it usable.
function surviveDestruction(this: Writable & { _undestroy(): void }, error: Error | null, done: Done): void {
  done(error);
  this._undestroy();
  if (!this._writableState.emitClose) nextTick(() => this.emit('close'));
}

export function openOutput(fd: number): Writable {
  const stream = openOutputOfKind(fd) as Output;
  const handle = (stream as unknown as Socket)._handle;
  if (handle) Object.assign(handle, { setBlocking: (blocks: boolean) => stdioHooks.setBlocking(stream, blocks) });
  Object.assign(stream, { fd, _isStdio: true, _destroy: surviveDestruction, destroySoon: stream.destroy });
  // The supervisor always reads, so nothing need wait in this process, where a crash would lose it.
  if (handle && serving.relaysOutput) stdioHooks.setBlocking(stream, true);
  return stream;
}

// A paused socket reads on until its buffer is full, which would keep the process running and take
// input that is meant for a child.
function readOnlyWhileWanted(socket: Socket): Readable {
  // After the ticks in which the stream asks for more.
  const stopIfPaused = () => socket.isPaused() && !socket.listenerCount('readable') && socket[kStopReading]();
  return socket.on('pause', () => afterImmediates(stopIfPaused));
}

function openInputOfKind(): Readable {
  switch (native.descriptorKind(STDIN)) {
    case DescriptorKind.File:
      return require(import('../../io/fs/public')).fs.createReadStream(null as never, {
        fd: STDIN,
        autoClose: false,
      }) as unknown as Readable;
    case DescriptorKind.Terminal:
      return readOnlyWhileWanted(new (tty().ReadStream)(STDIN));
    case DescriptorKind.Unusable:
      return Readable.from([], { objectMode: false });
    default:
      return readOnlyWhileWanted(openSocket(STDIN, false));
  }
}

export function openInput(): Readable {
  return Object.assign(openInputOfKind(), { fd: STDIN });
}

export function writeQuietly(stream: Writable, bytes: Uint8Array): void {
  stream.write(bytes, (error?: Error | null) => {
    if (error) stream.once('error', () => {});
  });
}

/** Blocks until the reader has all that was written, or is gone. For when the stream has no further use. */
export function deliverWaiting(fd: number, stream: Writable): void {
  const id = (stream as unknown as Socket)._handle?.id;
  if (id) flushBlocking(id);
  for (const waiting of stream._writableState.getBuffer()) {
    native.writeFully(fd, toBytes(waiting.chunk as string | Uint8Array, waiting.encoding as BufferEncoding));
    waiting.chunk = '';
  }
}
