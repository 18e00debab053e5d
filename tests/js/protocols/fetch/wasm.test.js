const assert = require('node:assert/strict');
const { test } = require('node:test');

const EMPTY_MODULE = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0);
const headers = { 'content-type': 'application/wasm' };

test('WebAssembly compiles a response that is a module, and no other', async () => {
  const { instance } = await WebAssembly.instantiateStreaming(Promise.resolve(new Response(EMPTY_MODULE, { headers })));
  assert.ok(instance instanceof WebAssembly.Instance);
  for (const options of [{}, { headers, status: 404 }]) {
    const compiling = WebAssembly.compileStreaming(new Response(EMPTY_MODULE, options));
    await assert.rejects(compiling, { code: 'ERR_WEBASSEMBLY_RESPONSE' });
  }
  await assert.rejects(WebAssembly.compileStreaming(new Response('text', { headers })), WebAssembly.CompileError);
});
