import { inspect } from '../../core/util/inspect';
import type { Editor } from './editor';
import type { BaseInterface } from './interface';
import { tabulate } from './layout';

/** The candidates, and the end of the line that they would replace. */
export type Completions = [candidates: string[], stem: string];
export type CompletionCallback = (error: unknown, completions?: Completions) => void;

function sharedPrefix(texts: string[]): string {
  return texts.reduce((prefix, text) => {
    let length = 0;
    while (length < prefix.length && prefix[length] === text[length]) length++;
    return prefix.slice(0, length);
  });
}

/** Fills in what all candidates share. If there is nothing to add, a second tab lists them. */
export function complete(owner: BaseInterface, editor: Editor, isSecondTab: boolean): void {
  owner.pause();
  owner._complete(owner.line.slice(0, owner.cursor), (error, completions) => {
    if (!owner.closed) owner.resume();
    if (error) return owner._writeToOutput(`Tab completion error: ${inspect(error)}`);
    const [candidates, stem] = completions ?? [[], ''];
    const named = candidates?.filter((candidate) => candidate !== '') ?? [];
    if (named.length === 0) return;

    const prefix = sharedPrefix(named);
    if (prefix.length > stem.length && prefix.startsWith(stem)) {
      editor.insert(prefix.slice(stem.length));
    } else if (!stem.startsWith(prefix)) {
      editor.replace(Math.max(0, owner.cursor - stem.length), owner.cursor, prefix);
    } else if (isSecondTab) {
      owner._writeToOutput(tabulate(candidates, owner.columns));
      editor.redraw();
    }
  });
}
