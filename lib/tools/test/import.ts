import { pathToFileURL } from '../../core/url/file';
import { importModule } from '../../host/modules/esm/import';
import { workingFolderUrl } from '../../host/modules/resolving';

export function importFromCwd(specifier: string): Promise<unknown> {
  return importModule(specifier, workingFolderUrl());
}

export function importFile(file: string): Promise<unknown> {
  return importFromCwd(pathToFileURL(file).href);
}
