// Generated from src/bindings/fetch.cc by `make declarations`. Do not edit.

import type { Bytes } from './common';
import type { ResourceId } from './resource';

/**
 * Each part is its name, file name and content type, whether it is base64, and where its content starts and ends. A
 * string says why the body is not a form.
 */
export function parseMultipart(
  body: Bytes,
  boundary: string,
): [string, string | undefined, string | undefined, boolean, number, number][] | string;
/** The MIME type as it was written, and the body. */
export function parseDataUrl(href: string): [string, ArrayBuffer] | undefined;
/** Makes an HTTP/1 reader give the chunks of a body that arrive together as one. */
export function joinChunks(reader: ResourceId): void;
