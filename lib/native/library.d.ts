export type ModuleFunction = (
  exports: object,
  require: (specifier: string) => unknown,
  module: { exports: object },
  process: NodeJS.Process,
  // What the compiler calls for `import * as x` and `import x`. `export *` is not provided for.
  importStar: (module: object) => object,
  importDefault: (module: object) => object,
) => void;

/** Compiles a module of lib/, by its path without the extension: "api/node/fs". `eagerly` includes its functions. */
export function compile(id: string, eagerly: boolean): ModuleFunction;
/** Makes the exports of `native/NAME`. */
export function binding(name: string): object;
export function moduleIds(): string[];

/** Functions that V8 provides and can inline. */
export function engineExtras(): {
  getContinuationPreservedEmbedderData(): unknown;
  setContinuationPreservedEmbedderData(data: unknown): void;
};
