import { findBroadcastEndpoint } from './broadcast';
import { NOTHING } from './endpoint';
import { ERR_NOT_A_PORT } from './errors';
import { deliveryOf, isMessagePort } from './port';

export function receiveMessageOnPort(port: unknown): { message: unknown } | undefined {
  const endpoint = isMessagePort(port) ? deliveryOf(port).endpoint : findBroadcastEndpoint(port);
  if (endpoint === undefined) throw ERR_NOT_A_PORT();
  const message = endpoint.take();
  return message === NOTHING ? undefined : { message };
}
