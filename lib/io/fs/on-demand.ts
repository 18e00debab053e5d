// The parts of node:fs that load when they are first used.

import { lazy } from '../../core/library/lazy';
import { type Form, PROMISE, SYNC } from './forms';

const blobs = lazy(() => require(import('./blob')));
const changing = lazy(() => require(import('./watch/iterator')));
const copying = lazy(() => require(import('./copy')));
const dirs = lazy(() => require(import('./dir')));
const globbing = lazy(() => require(import('./glob')));
const polling = lazy(() => require(import('./watch/poll')));
const reading = lazy(() => require(import('./streams/read')));
const utf8 = lazy(() => require(import('./streams/utf8')));
const watching = lazy(() => require(import('./watch/watcher')));
const writing = lazy(() => require(import('./streams/write')));

/** For what must call through the public object, because programs patch it. */
export const publicFs = lazy(() => require(import('./public')).fs);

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

export const loadDir = () => dirs().Dir;

/** These are getters in Node too. */
export const classes = {
  FileReadStream: () => reading().ReadStream,
  FileWriteStream: () => writing().WriteStream,
  ReadStream: () => reading().ReadStream,
  Utf8Stream: () => utf8().Utf8Stream,
  WriteStream: () => writing().WriteStream,
};
