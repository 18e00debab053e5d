// The dot commands that every REPL has.

import { fs } from '../../io/fs/public';
import { readSource } from '../../native/resolver';
import type { REPLServer } from './server';

export interface Command {
  help?: string | undefined;
  action(this: REPLServer, text: string): void;
}

function withFile(server: REPLServer, file: string, failure: string, use: () => void): void {
  try {
    if (file === '') server.print('The "file" argument must be specified\n');
    else use();
  } catch (error) {
    server.print(`${failure}: ${file} (${(error as NodeJS.ErrnoException).code})\n`);
  }
}

function abandon(this: REPLServer): void {
  this.clearBufferedCommand();
  this.displayPrompt();
}

function clear(this: REPLServer): void {
  this.print('Clearing context...\n');
  this.resetContext();
  abandon.call(this);
}

function help(this: REPLServer): void {
  const names = Object.keys(this.commands).sort();
  const width = Math.max(...names.map((name) => name.length)) + 3;
  for (const name of names) this.print(`${`.${name.padEnd(width)}${this.commands[name].help ?? ''}`.trimEnd()}\n`);
  this.print('\nPress Ctrl+C to abort current expression, Ctrl+D to exit the REPL\n');
  this.displayPrompt();
}

function save(this: REPLServer, file: string): void {
  withFile(this, file, 'Failed to save', () => {
    fs.writeFileSync(file, this.lines.join('\n'));
    this.print(`Session saved to: ${file}\n`);
  });
  this.displayPrompt();
}

function load(this: REPLServer, file: string): void {
  let source: string | undefined;
  withFile(this, file, 'Failed to load', () => {
    source = readSource(file);
  });
  if (source === undefined) this.displayPrompt();
  else this._evaluateWhole(source);
}

function edit(this: REPLServer): void {
  this.editorMode = true;
  this.print('// Entering editor mode (Ctrl+D to finish, Ctrl+C to cancel)\n');
  this.displayPrompt();
}

export function standardCommands({ useGlobal, terminal }: REPLServer): Record<string, Command> {
  return Object.assign(Object.create(null), {
    break: { help: 'Sometimes you get stuck, this gets you out', action: abandon },
    clear: useGlobal
      ? { help: 'Alias for .break', action: abandon }
      : { help: 'Break, and also clear the local context', action: clear },
    exit: {
      help: 'Exit the REPL',
      action(this: REPLServer) {
        this.close();
      },
    },
    help: { help: 'Print this help message', action: help },
    save: { help: 'Save all evaluated commands in this REPL session to a file', action: save },
    load: { help: 'Load JS from a file into the REPL session', action: load },
    ...(terminal && { editor: { help: 'Enter editor mode', action: edit } }),
  });
}
