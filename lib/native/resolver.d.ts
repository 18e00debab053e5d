export function readSource(path: string): string;
