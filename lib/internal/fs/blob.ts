import { checkObject, checkString } from '../validate';
import { type Options, toPath } from './arguments';
import { readFile } from './contents';
import { type Form, type Outcome, shaped } from './forms';

/** The Blob holds a copy of the file, so it stays readable whatever happens to the file later. */
export function openAsBlob(form: Form, path: unknown, options: unknown = {}): Outcome<Blob> {
  checkObject(options, 'options');
  const type = (options as Options).type || '';
  checkString(type, 'options.type');
  const file = toPath(path);
  return shaped(
    form,
    (form) => readFile(form, file),
    (bytes) => new Blob([bytes as Buffer<ArrayBuffer>], { type }),
  );
}
