// The parts of node:fs that load when they are first used.

import { lazy } from '../../core/library/lazy';
import { type Form, PROMISE, SYNC } from './forms';

const blobs = lazy<typeof import('./blob')>(() => require('./blob'));
const changing = lazy<typeof import('./watch/iterator')>(() => require('./watch/iterator'));
const copying = lazy<typeof import('./copy')>(() => require('./copy'));
const dirs = lazy<typeof import('./dir')>(() => require('./dir'));
const globbing = lazy<typeof import('./glob')>(() => require('./glob'));
const polling = lazy<typeof import('./watch/poll')>(() => require('./watch/poll'));
const reading = lazy<typeof import('./streams/read')>(() => require('./streams/read'));
const utf8 = lazy<typeof import('./streams/utf8')>(() => require('./streams/utf8'));
const watching = lazy<typeof import('./watch/watcher')>(() => require('./watch/watcher'));
const writing = lazy<typeof import('./streams/write')>(() => require('./streams/write'));

/** For what must call through the public object, because programs patch it. */
export const publicFs = lazy<typeof import('node:fs')>(() => require('../../api/node/fs').default);

export function cp(form: Form, source: unknown, destination: unknown, options?: unknown) {
  return copying().cp(form, source, destination, options);
}

export function glob(form: Form, pattern: unknown, options?: unknown) {
  return globbing().glob(form, pattern, options);
}

export function opendir(form: Form, path: unknown, options?: unknown) {
  return dirs().opendir(form, path, options);
}

type StreamClass = new (path: unknown, options: unknown) => object;

export const functions = {
  // Not arrow functions, since some programs call them with `new`.
  createReadStream: function (path: unknown, options?: unknown) {
    return new (publicFs().ReadStream as StreamClass)(path, options);
  },
  createWriteStream: function (path: unknown, options?: unknown) {
    return new (publicFs().WriteStream as StreamClass)(path, options);
  },
  openAsBlob: (path: unknown, options?: unknown) => blobs().openAsBlob(PROMISE, path, options),
  openAsBlobSync: (path: unknown, options?: unknown) => blobs().openAsBlob(SYNC, path, options),
  unwatchFile: (path: unknown, listener?: unknown) => polling().unwatchFile(path, listener),
  watch: (path: unknown, options?: unknown, listener?: unknown) => watching().watch(path, options, listener),
  watchFile: (path: unknown, options?: unknown, listener?: unknown) => polling().watchFile(path, options, listener),
};

/** Of node:fs/promises. */
export const iterators = {
  glob: (pattern: unknown, options?: unknown) => globbing().matches(pattern, options),
  watch: (path: unknown, options?: unknown) => changing().changes(path, options),
};

export const classes = {
  Dir: () => dirs().Dir,
  FileReadStream: () => reading().ReadStream,
  FileWriteStream: () => writing().WriteStream,
  ReadStream: () => reading().ReadStream,
  Utf8Stream: () => utf8().Utf8Stream,
  WriteStream: () => writing().WriteStream,
};
