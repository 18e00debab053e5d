// A recursive watch reports a change to a file that is linked into the watched folder from outside it.
import fs from 'node:fs';
import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

const dir = fs.mkdtempSync(`${os.tmpdir()}/case-`);
fs.mkdirSync(`${dir}/app`);
fs.writeFileSync(`${dir}/shared.json`, '{}');
fs.symlinkSync(`${dir}/shared.json`, `${dir}/app/config.json`);
const names = new Set();
const watcher = fs.watch(`${dir}/app`, { recursive: true }, (_, name) => names.add(name));
await sleep(100);
fs.appendFileSync(`${dir}/shared.json`, '\n');
await sleep(300);
watcher.close();
console.log([...names]);
fs.rmSync(dir, { recursive: true });
