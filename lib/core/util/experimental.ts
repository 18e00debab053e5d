const warned = new Set<string>();

/** Warns once for each feature. */
export function warnExperimental(feature: string): void {
  if (warned.has(feature)) return;
  warned.add(feature);
  process.emitWarning(`${feature} is an experimental feature and might change at any time`, 'ExperimentalWarning');
}
