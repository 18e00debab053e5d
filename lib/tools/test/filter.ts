// Which tests run, by `only` and by name. The others are left out of the report.

import type { Test } from './test';

function matches(test: Test, patterns: RegExp[]): boolean {
  const names = test.lineage.map(({ name }) => name);
  return patterns.some((pattern) => [...names, names.join(' ')].some((name) => name.search(pattern) >= 0));
}

function hasOnly(test: Test): boolean {
  return test.only || test.children.some(hasOnly);
}

export function isSelected(test: Test): boolean {
  const { namePatterns, skipPatterns } = test.harness.settings;
  if (test.parent?.runOnly && !hasOnly(test)) return false;
  if (matches(test, skipPatterns)) return false;
  if (test.children.length > 0) return test.children.some(isSelected);
  return namePatterns.length === 0 || matches(test, namePatterns);
}
