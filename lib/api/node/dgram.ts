import { Socket } from '../../io/dgram/socket';

function createSocket(...args: ConstructorParameters<typeof Socket>): Socket {
  return new Socket(...args);
}

export default { createSocket, Socket };
