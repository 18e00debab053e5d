// A Blob that reads its file when it is read, and refuses if the file has changed since it was opened.

import type { PathLike } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { DOMException } from '../../core/errors/dom-exception';
import { checkObject, checkString } from '../../core/errors/validate';
import { Blob, fillBlob, type StoredPart } from '../../streams/web/blob';
import { type Options, toPath } from './arguments';
import { type Form, type Outcome, shaped } from './forms';
import { stat } from './metadata';
import { promises } from './promises/public';

const CHUNK_SIZE = 64 * 1024;

type Stamp = { size: number; mtimeMs: number };

function refuse(cause?: unknown): never {
  throw new DOMException('The blob could not be read', { name: 'NotReadableError', cause });
}

function filePart(path: PathLike, opened: Stamp, start: number, length: number): StoredPart {
  return {
    length,
    subarray: (from, to) => filePart(path, opened, start + from, to - from),
    async *chunks() {
      await using file = (await promises.open(path).catch(refuse)) as unknown as FileHandle;
      for (let done = 0; ; ) {
        const chunk = new Uint8Array(Math.min(length - done, CHUNK_SIZE));
        const { bytesRead } = await file.read(chunk, 0, chunk.length, start + done);
        const { size, mtimeMs } = await file.stat();
        if (size !== opened.size || mtimeMs !== opened.mtimeMs || bytesRead < chunk.length) refuse();
        if (bytesRead === 0) return;
        done += bytesRead;
        yield chunk;
      }
    },
  };
}

export function openAsBlob(form: Form, path: unknown, options: unknown = {}): Outcome<Blob> {
  checkObject(options, 'options');
  const type = (options as Options).type || '';
  checkString(type, 'options.type');
  const file = toPath(path);
  return shaped(
    form,
    (form) => stat(form, file),
    (stats) => fillBlob(new Blob([], { type }), [filePart(file as PathLike, stats as Stamp, 0, (stats as Stamp).size)]),
  );
}
