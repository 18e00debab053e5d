// pngjs writes and reads a PNG synchronously.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { PNG } from 'pngjs';

const image = Object.assign(new PNG({ width: 200, height: 200 }), { data: randomBytes(160000) });
assert.ok(PNG.sync.read(PNG.sync.write(image)).data.equals(image.data));
console.log('ok pngjs');
