// What strict code assigns to a global reaches the sandbox, and a name that nothing declared is still an error.
const vm = require('node:vm');

for (const source of [
  'var a = 1, b; [b] = [2]; a++; a + b',
  'for (var i = 0; i < 3; i++); i',
  'function f() {} f = 1; f',
  'var a; (() => { a = 5; })(); a',
  'Promise = 1; Promise',
  'undeclared = 1',
  'undefined = 1',
  'own = 2; own',
  'var own = 3; own',
  'globalThis.made = 1; made = 2; made',
  'let hidden = 1; hidden = 2; hidden',
  'var a = 1; JSON.stringify([Object.keys(globalThis).sort(), "Array" in globalThis])',
]) {
  const sandbox = { own: 1 };
  let result;
  try {
    result = vm.runInNewContext(`'use strict'; ${source}`, sandbox);
  } catch (error) {
    result = error.name;
  }
  console.log(source, '->', result, JSON.stringify(Object.entries(sandbox).sort()));
}
