// A server's answers to a client's hello. The handshake waits while the program's callbacks run in turn.

import { Buffer } from '../../core/buffer/buffer';
import type { ResourceId } from '../../native/resource';
import * as native from '../../native/tls';
import * as contexts from '../../native/tls-context';
import { ERR_MULTIPLE_CALLBACK } from '../../streams/node/errors';
import { nativeContext } from './context';
import { ERR_TLS_ALPN_CALLBACK_INVALID_RESULT } from './errors';
import { tlsStream } from './facts';
import { bufferIfAny, encodeProtocols, toBytes } from './input';
import type { Link } from './link';

type Answer = (error?: Error | null, value?: unknown) => void;

/** Whether anything is there to ask. */
export function wantsHello({ options, server }: Link): boolean {
  if (options.SNICallback || options.ALPNCallback) return true;
  return server !== undefined && server.listenerCount('resumeSession') + server.listenerCount('OCSPRequest') > 0;
}

/** Makes the callback for a question. It goes on only if the answer is no error and the socket is still open. */
export function awaitAnswer({ socket }: Link, next: (id: ResourceId, value: unknown) => void): Answer {
  let answered = false;
  return (error, value) => {
    const failure = answered ? ERR_MULTIPLE_CALLBACK() : error;
    answered = true;
    const id = tlsStream(socket);
    try {
      if (failure) socket.destroy(failure);
      else if (id !== 0) next(id, value);
    } catch (thrown) {
      socket.destroy(thrown as Error);
    }
  };
}

export function answerHello(link: Link, id: ResourceId): void {
  const hello = native.takeHello(id);
  link.socket.servername = hello.serverName || false;
  chooseProtocol(link, hello);
  const sessionId = bufferIfAny(hello.sessionId);
  const answer = awaitAnswer(link, (id, session) => {
    if (session) native.setSession(id, toBytes(session, 'sessionData'));
    chooseContext(link, hello);
  });
  if (!(sessionId && link.server?.emit('resumeSession', sessionId, answer))) answer();
}

function chooseProtocol({ socket, options }: Link, { protocols }: native.Hello): void {
  if (!options.ALPNCallback || protocols.length === 0) return;
  const chosen = options.ALPNCallback.call(socket, { servername: socket.servername as string, protocols });
  if (chosen !== undefined && !protocols.includes(chosen))
    throw ERR_TLS_ALPN_CALLBACK_INVALID_RESULT(chosen, protocols);
  const id = tlsStream(socket);
  // A list of one empty name matches nothing, so the client is told that no protocol suits.
  if (id !== 0) native.setProtocols(id, encodeProtocols(chosen && [chosen]) ?? Buffer.of(0));
}

function chooseContext(link: Link, hello: native.Hello): void {
  const answer = awaitAnswer(link, (_, context) => {
    if (context) link.switchContext(sniContext(context));
    staple(link, hello);
  });
  const { SNICallback } = link.options;
  if (SNICallback && hello.serverName) SNICallback.call(link.socket, hello.serverName, answer);
  else answer();
}

function sniContext(given: unknown): contexts.Context {
  try {
    return nativeContext(given);
  } catch (cause) {
    throw new TypeError('Invalid SNI context', { cause });
  }
}

function staple(link: Link, hello: native.Hello): void {
  const answer = awaitAnswer(link, (id, response) => {
    if (response) native.setOcspResponse(id, toBytes(response, 'response'));
    native.resume(id);
  });
  const { server, context } = link;
  if (!hello.wantsOcsp || !server?.listenerCount('OCSPRequest')) {
    answer();
    return;
  }
  const [certificate, issuer] = [contexts.certificate(context), contexts.issuer(context)];
  server.emit('OCSPRequest', bufferIfAny(certificate) ?? null, bufferIfAny(issuer) ?? null, answer);
}
