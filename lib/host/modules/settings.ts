// What the command line says about loading modules.

import { lazy } from '../../core/library/lazy';
import { optionEnabled, optionValues } from '../../core/library/options';

function conditionsFor(kind: 'require' | 'import'): readonly string[] {
  const conditions = kind === 'require' ? [kind, 'node'] : ['node', kind];
  if (optionEnabled('--require-module', true)) conditions.push('module-sync');
  if (optionEnabled('--addons', true)) conditions.push('node-addons');
  return Object.freeze([...conditions, ...optionValues('--conditions')]);
}

export const settings = lazy(() => ({
  requireConditions: conditionsFor('require'),
  importConditions: conditionsFor('import'),
  keepLinks: optionEnabled('--preserve-symlinks') || process.env.NODE_PRESERVE_SYMLINKS === '1',
  keepMainLink: optionEnabled('--preserve-symlinks-main') || process.env.NODE_PRESERVE_SYMLINKS_MAIN === '1',
  requireModule: optionEnabled('--require-module', true),
  stripTypes: optionEnabled('--strip-types', true),
  detectModule: optionEnabled('--experimental-detect-module', true),
}));
