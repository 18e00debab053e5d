export function versions(): [name: string, version: string][];
export function architecture(): NodeJS.Architecture;
