// What each key does in a terminal interface.

import { AbortError } from '../../core/errors/common';
import type { Editor } from './editor';
import type { BaseInterface } from './interface';
import type { Key } from './keys';

type Action = (editor: Editor, owner: BaseInterface) => unknown;

function interrupt(_editor: Editor, owner: BaseInterface): void {
  if (!owner.emit('SIGINT')) owner._abandon(new AbortError('Aborted with Ctrl+C'));
}

function deleteOrClose(editor: Editor, owner: BaseInterface): void {
  if (owner.line === '') owner._abandon(new AbortError('Aborted with Ctrl+D'));
  else editor.deleteTo(editor.characterAfter);
}

function suspend(editor: Editor, owner: BaseInterface): void {
  if (owner.emit('SIGTSTP')) return;
  process.once('SIGCONT', () => {
    if (owner.closed) return;
    if (!owner.paused) {
      owner.pause();
      owner.emit('SIGCONT');
    }
    owner._setRawMode(true);
    editor.redraw();
  });
  owner._setRawMode(false);
  process.kill(process.pid, 'SIGTSTP');
}

const BINDINGS: [chords: string, action: Action][] = [
  ['left ctrl+b', (editor) => editor.moveTo(editor.characterBefore)],
  ['right ctrl+f', (editor) => editor.moveTo(editor.characterAfter)],
  ['ctrl+left meta+b', (editor) => editor.moveTo(editor.wordBefore)],
  ['ctrl+right meta+f', (editor) => editor.moveTo(editor.wordAfter)],
  ['home ctrl+a', (editor) => editor.moveTo(0)],
  ['end ctrl+e', (editor, { line }) => editor.moveTo(line.length)],
  ['backspace ctrl+h', (editor) => editor.deleteTo(editor.characterBefore)],
  ['delete', (editor) => editor.deleteTo(editor.characterAfter)],
  ['ctrl+w ctrl+backspace meta+backspace', (editor) => editor.deleteTo(editor.wordBefore)],
  ['ctrl+delete meta+delete meta+d', (editor) => editor.deleteTo(editor.wordAfter)],
  ['ctrl+u ctrl+shift+backspace', (editor) => editor.killTo(0)],
  ['ctrl+k ctrl+shift+delete', (editor, { line }) => editor.killTo(line.length)],
  ['ctrl+y', (editor) => editor.yank()],
  ['meta+y', (editor) => editor.yankOlder()],
  ['up ctrl+p', (editor) => editor.recall(1)],
  ['down ctrl+n', (editor) => editor.recall(-1)],
  ['\x1f', (editor) => editor.undo()],
  ['\x1e', (editor) => editor.redo()],
  ['ctrl+l', (editor) => editor.clearScreen()],
  ['ctrl+c', interrupt],
  ['ctrl+d', deleteOrClose],
  ['ctrl+z', suspend],
  ['escape meta+escape', () => {}],
];
const ACTIONS = new Map(BINDINGS.flatMap(([chords, action]) => chords.split(' ').map((chord) => [chord, action])));

function chordOf({ name, sequence, ctrl, meta, shift }: Key): string {
  if (ctrl) return `ctrl+${shift ? 'shift+' : ''}${name}`;
  return meta ? `meta+${name}` : (name ?? sequence ?? '');
}

/** Returns false for a key that is text to enter. A dumb terminal has only the keys that end the input. */
export function runKey(key: Key, editor: Editor, owner: BaseInterface, isDumb: boolean): boolean {
  const chord = chordOf(key);
  if (chord !== 'meta+y') editor.yanked = undefined;
  if ((chord === 'up' || chord === 'down') && !key.shift) {
    editor.searchPrefix ??= owner.line.slice(0, owner.cursor);
  } else if (editor.searchPrefix !== undefined) {
    editor.searchPrefix = undefined;
    if (owner.historyIndex === owner.history.length) owner.historyIndex = -1;
  }

  const action = ACTIONS.get(chord);
  if (action && (!isDumb || action === interrupt || action === deleteOrClose)) action(editor, owner);
  return Boolean(action || key.ctrl || key.meta);
}
