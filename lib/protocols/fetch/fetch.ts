import { Call } from './call';
import { readRequest } from './request';
import type { Response } from './response';

export function fetch(input: unknown, init: unknown): Promise<Response> {
  return new Promise((resolve, reject) => new Call(readRequest(input, init), resolve, reject).start());
}
