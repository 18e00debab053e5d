import { STATUS_CODES } from '../status-codes';

interface Response {
  readonly headersSent: boolean;
  readonly writableEnded: boolean;
  statusCode: number;
  getHeaderNames(): string[];
  removeHeader(name: string): void;
  end(body?: string): unknown;
  destroy(): unknown;
}

/** Answers for a request handler whose promise was rejected. */
export function failResponse(response: Response): void {
  if (response.headersSent || response.writableEnded) {
    response.destroy();
    return;
  }
  // What the handler had set may say more than an error should.
  for (const name of response.getHeaderNames()) response.removeHeader(name);
  response.statusCode = 500;
  response.end(STATUS_CODES[500]);
}
