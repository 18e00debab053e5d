import { StringDecoder } from '../../core/buffer/string-decoder';
import type { EventEmitter } from '../../core/events/emitter';
import { clearTimeout, setTimeout } from '../../core/loop/timers';
import { describeKey, ESCAPE, isPartial } from './keys';

export const ESCAPE_CODE_TIMEOUT = 500;

interface KeyConsumer {
  escapeCodeTimeout?: number;
  isCompletionEnabled?: boolean;
}

const decoded = new WeakSet<object>();

/** Makes `input` emit 'keypress'. It is read only while that event has a listener. */
export function emitKeypressEvents(input: EventEmitter, consumer: KeyConsumer = {}): void {
  if (decoded.has(input)) return;
  decoded.add(input);
  const decoder = new StringDecoder('utf8');
  let sequence = '';
  let timer: unknown;

  function emitKey(): void {
    const complete = sequence;
    sequence = '';
    input.emit('keypress', complete[0] === ESCAPE ? undefined : complete, describeKey(complete));
  }

  function onData(chunk: Buffer): void {
    if (input.listenerCount('keypress') === 0) {
      input.removeListener('data', onData);
      input.on('newListener', onNewListener);
      return;
    }
    const text = decoder.write(chunk);
    if (text === '') return;
    clearTimeout(timer);
    let remaining = text.length;
    for (const character of text) {
      remaining -= character.length;
      // A tab in the middle of a chunk was pasted, not pressed.
      consumer.isCompletionEnabled = remaining === 0;
      sequence += character;
      if (!isPartial(sequence)) emitKey();
    }
    // Only a pause tells the Escape key from the start of a sequence.
    if (sequence.endsWith(ESCAPE)) timer = setTimeout(emitKey, consumer.escapeCodeTimeout ?? ESCAPE_CODE_TIMEOUT);
  }

  function onNewListener(name: unknown): void {
    if (name !== 'keypress') return;
    input.on('data', onData);
    input.removeListener('newListener', onNewListener);
  }

  if (input.listenerCount('keypress') > 0) input.on('data', onData);
  else input.on('newListener', onNewListener);
}
