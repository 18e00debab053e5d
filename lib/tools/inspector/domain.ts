// What the protocol's domains that are written in JavaScript share.

import { checkObject } from '../../core/errors/validate';
import * as native from '../../native/inspector';

export type Params = Record<string, unknown>;

/** Each returns its result, or nothing for an empty one. The message of what it throws goes to the client. */
export type Commands = Record<string, (params: Params, session: number) => object | undefined>;

export function notify(session: number, method: string, params: object): void {
  native.sendToClient(session, JSON.stringify({ method, params }));
}

/** Makes the functions by which a script reports events, such as those of `inspector.Network`. */
export function reporters<Name extends string>(events: Record<Name, (params: Params) => void>) {
  const checked = Object.entries<(params: Params) => void>(events).map(([name, report]) => [
    name,
    (params: unknown = {}) => {
      checkObject(params, 'params');
      report(params as Params);
    },
  ]);
  return Object.fromEntries(checked) as Record<Name, (params?: unknown) => void>;
}
