import { ERR_NOT_IMPLEMENTED } from '../errors/common';

export async function importFromCwd(specifier: string): Promise<unknown> {
  throw ERR_NOT_IMPLEMENTED(`Importing ${specifier}`);
}

export function importFile(file: string): Promise<unknown> {
  return importFromCwd(file);
}
