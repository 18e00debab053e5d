// What a client is told of its bad request when no script listens for 'clientError'.

import { STATUS_CODES } from '../status-codes';

const STATUS_OF_ERROR: Record<string, number | undefined> = {
  HPE_HEADER_OVERFLOW: 431,
  HPE_CHUNK_EXTENSIONS_OVERFLOW: 413,
  ERR_HTTP_REQUEST_TIMEOUT: 408,
};

export function answerToClientError({ code = '' }: { code?: string }): string {
  const status = STATUS_OF_ERROR[code] ?? 400;
  return `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`;
}
