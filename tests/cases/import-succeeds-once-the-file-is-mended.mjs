// A development server imports a file again after its author has mended a syntax error.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

using folder = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'mended-'));
const write = (name, text) => fs.writeFileSync(path.join(folder.path, name), text);
const load = (name, options) =>
  import(`${pathToFileURL(folder.path)}/${name}`, options).then(
    (module) => module.default,
    (error) => error.name,
  );

write('a.mjs', 'export default (');
write('b.json', '[');
write('c.mjs', 'export default (');
write('main.mjs', 'export { default } from "./c.mjs"');
const json = { with: { type: 'json' } };
console.log(await load('a.mjs'), await load('b.json', json), await load('main.mjs?1'));

write('a.mjs', 'export default 1');
write('b.json', '2');
write('c.mjs', 'export default 3');
console.log(await load('a.mjs'), await load('b.json', json), await load('main.mjs?2'));

write('a.mjs', 'export default 4');
console.log(await load('a.mjs'));
