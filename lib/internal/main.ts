// Runs what the command line asks for.

import { print, readText } from '../native/bootstrap';
import { scriptArguments } from '../native/launch';
import { loadPublic } from './library';

export function runMain(): void {
  new Function('require', 'print', readText(scriptArguments()[0]))(loadPublic, print);
}
