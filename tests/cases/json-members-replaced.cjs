// A script's own JSON.parse() and JSON.stringify() are used by fetch's bodies, and by nothing else that is built in.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const consumers = require('node:stream/consumers');
const { format } = require('node:util');

const { parse, stringify } = JSON;
const replaced = (original) => (input) => (`${input}`.includes('mark') ? original('"replaced"') : original(input));
JSON.parse = replaced(parse);
JSON.stringify = replaced(stringify);

(async () => {
  console.log(await new Response('"mark"').json(), await Response.json('mark').text());
  const original = JSON;
  globalThis.JSON = { parse: () => 'whole', stringify: () => '"whole"' };
  console.log(await new Response('1').json(), await Response.json(1).text());
  globalThis.JSON = original;
  JSON.parse = JSON.stringify = () => {
    throw new Error('The replacement was called');
  };
  console.log(Object.keys(await import('../fixtures/json-members/named.cjs')).includes('answer'));
  console.log(require('../fixtures/json-members/data.json'));
  console.log(format('%j', { a: 1 }), await consumers.json(Readable.from(['[2]'])));
  const echo = 'process.once("message", (message) => process.send(message))';
  const child = spawn(process.execPath, ['-e', echo], { stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
  child.send({ b: 3 });
  console.log((await once(child, 'message'))[0]);
})();
