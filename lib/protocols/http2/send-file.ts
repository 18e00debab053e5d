// respondWithFile() and respondWithFD().

import type { Stats } from 'node:fs';
import { Buffer } from '../../core/buffer/buffer';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { FileHandle } from '../../io/fs/promises/handle';
import { fs } from '../../io/fs/public';
import { ErrorCode } from './constants';
import { ERR_HTTP2_PAYLOAD_FORBIDDEN, ERR_HTTP2_SEND_FILE, ERR_HTTP2_SEND_FILE_NOSEEK } from './errors';
import { type Exchange, ignore } from './exchange';
import type { HeaderBlock, Headers } from './fields';
import { checkOptional } from './options';
import { forbidsBody, type ResponseOptions, responseBlock, sendResponse } from './server-stream';

export interface FileOptions extends ResponseOptions {
  offset?: number;
  length?: number;
  statCheck?(stats: Stats, headers: Headers, range: { offset: number; length: number }): unknown;
  onError?(error: Error): void;
}

const { open, close, fstat, read } = fs as unknown as typeof import('node:fs');
const READ_SIZE = 64 * 1024;

class FileResponse {
  private readonly block: HeaderBlock;
  private readonly options: FileOptions;
  /** Null for a pipe or the like, which is read from where it is. */
  private position: number | null;
  private left: number;
  private stats: Stats | undefined;
  fd = -1;
  ownsFd = false;

  constructor(
    private readonly exchange: Exchange,
    headers: Headers | undefined,
    options: FileOptions | undefined,
  ) {
    checkOptional(options, 'options');
    this.options = { ...options, endStream: false };
    for (const [name, type] of [
      ['offset', 'number'],
      ['length', 'number'],
      ['statCheck', 'function'],
    ] as const) {
      const value = this.options[name];
      if (value !== undefined && typeof value !== type) throw ERR_INVALID_ARG_VALUE(`options.${name}`, value);
    }
    const { offset = 0, length = -1 } = this.options;
    this.position = offset < 0 ? null : Math.trunc(offset);
    this.left = length < 0 ? Infinity : Math.trunc(length);
    this.block = responseBlock(headers, options);
    const status = this.block.headers[':status'];
    if (forbidsBody(status)) throw ERR_HTTP2_PAYLOAD_FORBIDDEN(status);
  }

  fail(error: Error): void {
    this.release();
    if (this.options.onError) this.options.onError(error);
    else this.exchange.stream.destroy(error);
  }

  inspect(): void {
    fstat(this.fd, (error, stats) => {
      const problem = error ?? (this.ownsFd ? this.objectionTo(stats) : undefined);
      if (problem) this.fail(problem);
      else this.approve(stats);
    });
  }

  private objectionTo(stats: Stats): Error | undefined {
    if (stats.isFile()) return undefined;
    if (stats.isDirectory()) return ERR_HTTP2_SEND_FILE();
    return this.position || this.left !== Infinity ? ERR_HTTP2_SEND_FILE_NOSEEK() : undefined;
  }

  private approve(stats: Stats): void {
    const { exchange, options } = this;
    const { headers } = this.block;
    this.stats = stats;
    const range = { offset: options.offset ?? 0, length: options.length ?? -1 };
    if (
      exchange.closed ||
      options.statCheck?.call(exchange.stream, stats, headers, range) === false ||
      exchange.closed ||
      exchange.sentHeaders
    ) {
      this.release();
      return;
    }
    if (!stats.isFile()) {
      this.position = null;
    } else if (this.ownsFd) {
      this.left = Math.max(0, Math.min(this.left, stats.size - (this.position ?? 0)));
      for (const name in headers) if (name.toLowerCase() === 'content-length') delete headers[name];
      headers['content-length'] = this.left;
    }
    this.start();
  }

  start(): void {
    const { exchange } = this;
    try {
      sendResponse(exchange, this.block, this.options);
    } catch (error) {
      exchange.stream.destroy(error as Error);
    }
    exchange.startFile();
    if (this.stats || exchange.finished) {
      this.next();
      return;
    }
    // Only the size tells a file that shrinks from one that ends. A bad descriptor fails at its first read.
    fstat(this.fd, (_error, stats) => {
      this.stats = stats;
      this.next();
    });
  }

  private next(): void {
    const { exchange } = this;
    if (exchange.gone || exchange.finished || !(this.left > 0)) {
      this.release();
      if (!exchange.finished) exchange.finish();
      return;
    }
    const buffer = Buffer.allocUnsafeSlow(Math.min(this.left, READ_SIZE));
    read(this.fd, buffer, 0, buffer.length, this.position, (error, count) => {
      if (error) return this.cutOff();
      if (count === 0) return this.onEndOfFile();
      this.left -= count;
      if (this.position !== null) this.position += count;
      exchange.write(buffer.subarray(0, count), () => this.next());
    });
  }

  private onEndOfFile(): void {
    const { stats, position } = this;
    this.left = 0;
    if (!stats?.isFile() || (position !== null && position >= stats.size)) this.next();
    // The content-length promised more.
    else if (this.ownsFd) this.cutOff();
    // Files under /sys are shorter than their size without having shrunk.
    else fstat(this.fd, (error, now) => (error || now.size !== stats.size ? this.cutOff() : this.next()));
  }

  private cutOff(): void {
    this.release();
    this.exchange.stream.on('error', ignore).close(ErrorCode.Internal);
  }

  private release(): void {
    if (this.ownsFd) close(this.fd, () => {});
    this.ownsFd = false;
  }
}

export function respondWithFile(exchange: Exchange, path: string, headers?: Headers, options?: FileOptions): void {
  const response = new FileResponse(exchange, headers, options);
  open(path, 'r', (error, fd) => {
    if (error) return response.fail(error);
    response.fd = fd;
    response.ownsFd = true;
    response.inspect();
  });
}

export function respondWithDescriptor(
  exchange: Exchange,
  file: unknown,
  headers?: Headers,
  options?: FileOptions,
): void {
  const fd = file instanceof FileHandle ? file.fd : file;
  if (typeof fd !== 'number') throw ERR_INVALID_ARG_TYPE('fd', ['number', 'FileHandle'], file);
  const response = new FileResponse(exchange, headers, options);
  response.fd = fd;
  if (options?.statCheck) response.inspect();
  else response.start();
}
