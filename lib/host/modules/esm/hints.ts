// Advice added to the errors that come of mixing CommonJS and ES modules.

import { hasTopLevelAwait } from '../../../native/es-module';
import { formatOf, scopeFile, urlToPath } from '../../../native/resolver';
import type { ModuleRecord } from './record';

function rewrite(error: Error, message: string): void {
  error.stack = error.stack?.replace(`${error.name}: ${error.message}`, () => `${error.name}: ${message}`);
  error.message = message;
}

export function explainLinkError(error: unknown, graph: Iterable<ModuleRecord>): unknown {
  if (!(error instanceof SyntaxError)) return error;
  const [, specifier, name] = /module '(.*)' does not provide an export named '(.+)'/.exec(error.message) ?? [];
  // The stack starts with the importer's URL and line.
  const importer = [...graph].find(({ url }) => error.stack?.startsWith(`${url}:`));
  const imported = importer?.dependencies?.find((each) => each.specifier === specifier)?.record;
  // A file that exports only types looks like CommonJS once they are stripped.
  if (imported && /\.m?ts$/.test(imported.url)) {
    rewrite(error, `${error.message}\nIf '${name}' is a type, import it with \`import type\`.`);
    return error;
  }
  if (imported?.format !== 'commonjs') return error;
  const names = /{.*}/.exec(error.stack?.split('\n')[1] ?? '')?.[0].replace(/\s+as\s+/g, ': ');
  rewrite(
    error,
    `Named export '${name}' not found. The requested module '${specifier}' is a CommonJS module, which may not ` +
      'support all module.exports as named exports.\nCommonJS modules can always be imported via the default ' +
      `export, for example using:\n\nimport pkg from '${specifier}';\n${names ? `const ${names} = pkg;\n` : ''}`,
  );
  return error;
}

const INSTEAD: Record<string, string> = {
  require: 'replace require() with import',
  module: 'use export instead of module.exports/exports',
  exports: 'use export instead of module.exports/exports',
  __filename: 'use import.meta.filename instead',
  __dirname: 'use import.meta.dirname instead',
};

export function explainRunError(error: unknown, { url, handle }: ModuleRecord): unknown {
  if (!(error instanceof ReferenceError)) return error;
  const name = /^(require|module|exports|__filename|__dirname) is not defined$/.exec(error.message)?.[1];
  if (!name) return error;
  if (hasTopLevelAwait(handle)) {
    rewrite(
      error,
      `Cannot determine intended module format because both '${name}' and top-level await are present. If the code is ` +
        `intended to be CommonJS, wrap await in an async function. If the code is intended to be an ES module, ${INSTEAD[name]}.`,
    );
    return Object.assign(error, { code: 'ERR_AMBIGUOUS_MODULE_SYNTAX' });
  }
  let message = `${error.message} in ES module scope${name === 'require' ? ', you can use import instead' : ''}`;
  const path = url.startsWith('file:') ? urlToPath(url) : '';
  if (path.endsWith('.js') && formatOf(path) === 'module') {
    message +=
      `\nThis file is being treated as an ES module because it has a '.js' file extension and '${scopeFile(path)}' ` +
      `contains "type": "module". To treat it as a CommonJS script, rename it to use the '.cjs' file extension.`;
  }
  rewrite(error, message);
  return error;
}
