import { checkObject } from '../../../core/errors/validate';
import { type ReadableByteStreamController, ReadableStream } from '../../../streams/web/streams';
import { type Options, toBoolean } from '../arguments';
import type { FileHandle } from './handle';

const CHUNK_SIZE = 65536;

export function readableWebStream(handle: FileHandle, options: unknown = {}): ReadableStream {
  checkObject(options, 'options');
  const { autoClose, type = 'bytes' } = options as Options;
  const closesHandle = toBoolean(autoClose, 'options.autoClose');
  if (type !== 'bytes') {
    // Programs match on this wording, slip included.
    process.emitWarning(
      'A non-"bytes" options.type has no effect. A byte-oriented steam is always created.',
      'ExperimentalWarning',
    );
  }

  let source: ReadableByteStreamController;
  let isOpen = true;

  function end(): void {
    if (!isOpen) return;
    isOpen = false;
    source.close();
    source.byobRequest?.respond(0);
  }

  async function release(): Promise<void> {
    isOpen = false;
    handle.off('close', end);
    if (closesHandle) await handle.close();
  }

  async function pull(): Promise<void> {
    const request = source.byobRequest;
    try {
      const { bytesRead } = (await handle.read(request?.view)) as { bytesRead: number };
      if (bytesRead > 0 && isOpen) return request?.respond(bytesRead);
    } catch (error) {
      await release();
      throw error;
    }
    end();
    await release();
  }

  function start(controller: ReadableByteStreamController): void {
    source = controller;
    handle.once('close', end);
  }

  return new ReadableStream({ type: 'bytes', autoAllocateChunkSize: CHUNK_SIZE, start, pull, cancel: release });
}
