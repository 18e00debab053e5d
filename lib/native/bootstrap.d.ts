export function readText(path: string): string;
export function print(text: string): void;
