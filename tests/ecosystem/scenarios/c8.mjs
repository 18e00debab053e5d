// Coverage from c8.
import assert from 'node:assert/strict';
import { run, write } from './support/project.mjs';

write({ 'lib.js': 'exports.a = () => 1;\nexports.b = () => 2;\n', 'main.js': "require('./lib').a();" });
assert.match(run('c8', process.execPath, 'main.js'), /lib\.js +\| +[\d.]+ \| +\d+ \| +50 /);
console.log('ok c8');
