// Files, such as source maps, that a program offers to DevTools under a URL. Nothing is ever fetched.

import { checkString } from '../../../core/errors/validate';
import { optionEnabled } from '../../../core/library/options';
import * as native from '../../../native/inspector';
import type { Commands } from '../domain';

const FLAG = '--experimental-inspector-network-resource';
const READ_SIZE = 1 << 20;

const streams = new Map<unknown, { session: number; text: string; position: number }>();
let lastHandle = 0;

export const NetworkResources = {
  put(url: unknown, data: unknown): void {
    checkString(url, 'url');
    checkString(data, 'data');
    if (optionEnabled(FLAG)) native.putResource(url, data);
    else process.emitWarning(`The ${FLAG} option is not enabled.`, 'ExperimentalWarning');
  },
};

export const resourceCommands: Commands = {
  'Network.loadNetworkResource'({ url }, session) {
    // DevTools takes an error as the sign to load a source map by itself.
    if (!optionEnabled(FLAG)) throw new Error(`Network resource loading is not enabled. Use ${FLAG} to enable it.`);
    const text = native.findResource(`${url}`);
    if (text === undefined) return { resource: { success: false } };
    const stream = `${++lastHandle}`;
    streams.set(stream, { session, text, position: 0 });
    return { resource: { success: true, stream } };
  },
  'IO.read'({ handle, offset, size = READ_SIZE }) {
    const stream = streams.get(handle);
    if (!stream) return { data: '', eof: true };
    const start = Number(offset ?? stream.position);
    const data = stream.text.slice(start, start + Number(size));
    stream.position = start + data.length;
    return { data, eof: data === '' };
  },
  'IO.close': ({ handle }) => void streams.delete(handle),
};

export function closeStreams(ended: number): void {
  for (const [handle, { session }] of streams) if (session === ended) streams.delete(handle);
}
