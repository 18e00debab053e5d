// The private members of `node:repl`.

/** For resolve, and for bundlers' settings that are older than `module.builtinModules`. */
export function addReplNames<Repl extends { builtinModules: string[] }>(repl: Repl): Repl {
  return Object.defineProperty(repl, '_builtinLibs', {
    value: repl.builtinModules,
    writable: true,
    configurable: true,
  });
}
