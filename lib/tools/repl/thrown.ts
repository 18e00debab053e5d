// How a REPL shows what was thrown.

const EXCERPT = /^REPL\d*:-?\d+\n(.*\n.*\n)\n/;
// The REPL's own calls, and the input itself, say nothing.
const NEEDLESS_FRAME = /^ {4}at (?:async )?(?:REPL\d*:|node:|.* \((?:node:|<anonymous>|REPL\d*\)))/;

/** Cuts the stack short, and returns the source line that a syntax error's starts with. */
function tidyStack(error: Error): string {
  const stack = `${error.stack}`;
  const lines = stack.replace(EXCERPT, '').split('\n');
  while (NEEDLESS_FRAME.test(lines.at(-1) as string)) lines.pop();
  Reflect.set(error, 'stack', lines.join('\n'));
  const excerpt = EXCERPT.exec(stack)?.[1];
  return excerpt ? `${excerpt}\n` : '';
}

export function describeThrown(thrown: unknown, show: (value: unknown) => string): string {
  try {
    if (!Error.isError(thrown)) return `Uncaught ${show(thrown)}\n`;
    const excerpt = tidyStack(thrown);
    // An error with no frames is shown in brackets.
    const text = show(thrown).replace(/^\[(.*?)\](?=$| \{)/s, '$1');
    const advice = /^Cannot use import statement/.test(thrown.message) ? ': use await import() here' : '';
    return `${excerpt}Uncaught ${text}${advice}\n`;
  } catch {
    return 'Uncaught exception, which cannot be shown\n';
  }
}
