const assert = require('node:assert/strict');
const { test } = require('node:test');
const { runScript } = require('../support/script.js');

test("a closure that lib/ assigns to a property is young, where a script's is not", () => {
  const script = `
    const assigning = (object) => ((object.method = () => {}), object);
    const closures = [require('node:stream').Readable.from([])._read, assigning({}).method];
    console.log(closures.map((closure) => %InYoungGeneration(closure)).join())`;
  assert.equal(runScript(script, { flags: ['--allow-natives-syntax'] }).stdout, 'true,false\n');
});
