export function compileFunction(
  source: string,
  filename: string,
  parameters: string[],
): (...args: unknown[]) => unknown;
