export type Part = [
  name: string,
  filename: string | undefined,
  contentType: string | undefined,
  isBase64: boolean,
  start: number,
  end: number,
];

/** A string says why the body is not a form. */
export function parseMultipart(body: Uint8Array, boundary: string): Part[] | string;
export function parseDataUrl(href: string): [type: string, body: ArrayBuffer] | undefined;
