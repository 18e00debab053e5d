import { importModule } from '../modules/esm/import';
import { workingFolderUrl } from '../modules/resolving';
import { pathToFileURL } from '../url/file';

export function importFromCwd(specifier: string): Promise<unknown> {
  return importModule(specifier, workingFolderUrl());
}

export function importFile(file: string): Promise<unknown> {
  return importFromCwd(pathToFileURL(file).href);
}
