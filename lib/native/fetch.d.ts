// Generated from src/bindings/fetch.cc by `make declarations`. Do not edit.

import type { Bytes } from './common';
import type { ResourceId } from './resource';

export type Part = [name: string, filename: string | undefined, contentType: string | undefined, isBase64: boolean, start: number, end: number];
/** A string says why the body is not a form. */
export function parseMultipart(body: Bytes, boundary: string): Part[] | string;
/** The MIME type as it was written, and the body. */
export function parseDataUrl(href: string): [type: string, body: ArrayBuffer] | undefined;
/** Makes an HTTP/1 reader give the chunks of a body that arrive together as one. */
export function joinChunks(reader: ResourceId): void;
