// Answers the commands that src/inspector/session.cc leaves to JavaScript.

import * as native from '../../native/inspector';
import { storageCommands } from './dom-storage';
import type { Commands } from './domain';
import { networkCommands } from './network/domain';
import { closeStreams, resourceCommands } from './network/resources';

const SERVER_ERROR = -32000;

const commands: Commands = { ...networkCommands, ...resourceCommands, ...storageCommands };

/** Returns false for a command that does not exist. */
export function answer(session: number, message: string): boolean {
  const { id, method, params } = JSON.parse(message);
  if (!Object.hasOwn(commands, method)) return false;
  let outcome: object;
  try {
    outcome = { result: commands[method](params ?? {}, session) ?? {} };
  } catch (error) {
    outcome = { error: { code: SERVER_ERROR, message: (error as Error).message } };
  }
  native.sendToClient(session, JSON.stringify({ id, ...outcome }));
  return true;
}

export function forget(session: number): void {
  commands['Network.disable']({}, session);
  commands['DOMStorage.disable']({}, session);
  closeStreams(session);
}
