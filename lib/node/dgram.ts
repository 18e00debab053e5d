import { Socket } from '../internal/dgram/socket';

function createSocket(...args: ConstructorParameters<typeof Socket>): Socket {
  return new Socket(...args);
}

export default { createSocket, Socket };
