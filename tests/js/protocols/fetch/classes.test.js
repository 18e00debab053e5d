const assert = require('node:assert/strict');
const { Readable } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');

const post = (body, more) => new Request('http://a.test/', { method: 'POST', body, duplex: 'half', ...more });
const BODIES = {
  string: () => 'größe',
  bytes: () => Buffer.from('-größe').subarray(1),
  buffer: () => new TextEncoder().encode('größe').buffer,
  blob: () => new Blob(['grö', 'ße']),
  stream: () => new Blob(['größe']).stream(),
  'Node stream': () => Readable.from(['grö', '', Buffer.from('ße')]),
};

for (const [kind, make] of Object.entries(BODIES)) {
  test(`a ${kind} body is the same whether or not its stream was looked at`, async () => {
    for (const looks of [false, true]) {
      for (const message of [new Response(make()), post(make())]) {
        if (looks) assert.equal(message.body.locked, false);
        const [forBytes, forStream] = [message.clone(), message.clone()];
        (await forBytes.bytes()).fill(0);
        assert.equal(message.bodyUsed, false);
        assert.equal(await message.text(), 'größe');
        assert.deepEqual([message.bodyUsed, message.body.locked], [true, true]);
        await assert.rejects(message.json(), { message: 'Body is unusable: Body has already been read' });
        assert.throws(() => message.clone(), TypeError);
        assert.equal(await text(forStream.body), 'größe');
        assert.equal(forStream.bodyUsed, true);
      }
      const original = post(make());
      const stream = looks ? original.body : undefined;
      const moved = new Request(original);
      assert.deepEqual([original.bodyUsed, (stream ?? original.body).locked], [true, true]);
      assert.equal(await text(moved.textStream()), 'größe');
    }
  });
}

test('a string body reads as its bytes would', async () => {
  assert.equal(await new Response('\ufeff\ufeffa\ud800').text(), '\ufeffa\ufffd');
  assert.deepEqual(await new Response('\ufeff[1]').json(), [1]);
  assert.equal((await new Response('é').arrayBuffer()).byteLength, 2);
});

test('bytes are copied when the body is made', async () => {
  const bytes = Buffer.from('abc');
  const response = new Response(bytes);
  bytes.fill(0);
  assert.equal(await response.text(), 'abc');
});

test('headers are joined, sorted and live, and cookies stay apart', () => {
  const headers = new Headers([
    ['B', ' 1 '],
    ['set-cookie', 'x'],
    ['b', 2],
    ['Set-Cookie', 'y'],
    ['a', ''],
  ]);
  const copy = new Headers(headers);
  const seen = [];
  for (const [name, value] of headers) {
    seen.push(`${name}=${value}`);
    if (name === 'a') headers.set('c', '3');
  }
  assert.deepEqual(seen, ['a=', 'b=1, 2', 'c=3', 'set-cookie=x', 'set-cookie=y']);
  headers.append('set-cookie', 'z');
  assert.deepEqual([copy.getSetCookie(), copy.has('c')], [['x', 'y'], false]);
  const many = Array.from({ length: 40 }, (_, i) => `h${(i * 7) % 40}`);
  assert.deepEqual([...new Headers(many.map((name) => [name, ''])).keys()], many.toSorted());
});

test('a subclass with its own iterator is copied through it', () => {
  class Adapter extends Headers {
    *[Symbol.iterator]() {
      yield ['a', 'own'];
    }
  }
  assert.deepEqual([...new Headers(new Adapter({ b: 'hidden' }))], [['a', 'own']]);
});

test('no text gets into a head that would end its line', () => {
  for (const [name, value] of [
    ['a', 'b\r\nc: d'],
    ['a', 'b\0'],
    ['a: b', 'c'],
    ['', 'c'],
    ['a', '\u010a'],
  ])
    assert.throws(() => new Headers().append(name, value), TypeError);
  assert.throws(() => post('', { method: 'GET / HTTP/1.1\r\n' }), TypeError);
  assert.throws(() => new Response('', { statusText: 'a\r\n' }), TypeError);
});

test("a request's signal follows the one that it was given", () => {
  const controller = new AbortController();
  const request = post('', { signal: controller.signal });
  const [copy, detached] = [request.clone(), new Request(request, { signal: null })];
  let heard;
  request.signal.onabort = () => (heard = request.signal.reason);
  controller.abort('why');
  assert.deepEqual([heard, copy.signal.reason, detached.signal.aborted], ['why', 'why', false]);
});

test('a form survives its encoding, whatever its names and files hold', async () => {
  class Remote extends File {
    size = 6;
    stream() {
      return new Blob(['remote']).stream();
    }
  }
  const binary = Uint8Array.from({ length: 256 }, (_, i) => i);
  const form = new FormData();
  form.append('a"\r\nX: y', 'one\r\n--two');
  form.append('größe', new Blob([binary], { type: 'a/b' }), 'c:\\"é".bin');
  form.append('far', new Remote([], 'far'));
  const back = await new Response(form).formData();
  assert.deepEqual([...back.keys()], [...form.keys()]);
  assert.equal(back.get('a"\r\nX: y'), 'one\r\n--two');
  const file = back.get('größe');
  assert.deepEqual([file.name, file.type, await file.bytes()], ['c:\\"é".bin', 'a/b', binary]);
  assert.equal(await back.get('far').text(), 'remote');
});

test('forms are read as other programs write them, and refused if cut off', async () => {
  const read = (body, type = 'multipart/form-data; boundary="b"') =>
    new Response(body, { headers: { 'content-type': type } }).formData();
  const body =
    "preamble\r\n--b\r\ncontent-disposition: form-data; filename*=UTF-8''%C3%A9; name=f\r\n" +
    'Content-Transfer-Encoding: base64\r\n\r\nYQ==\r\n--b--';
  const file = (await read(body)).get('f');
  assert.deepEqual([file.name, file.type, await file.text()], ['é', 'text/plain', 'a']);
  for (let end = 0; end < body.length; end++)
    await assert.rejects(read(body.slice(0, end)), { message: 'Failed to parse body as FormData.' });
  assert.deepEqual([...(await read('?a=1+2', 'application/x-www-form-urlencoded'))], [['?a', '1 2']]);
});

test('data: and blob: URLs are fetched', async () => {
  const data = await fetch('data:Text/HTML ;base64,YW%20Jj#x');
  assert.deepEqual([data.headers.get('content-type'), await data.text()], ['text/html', 'abc']);
  await assert.rejects(fetch('data:;base64,a'), { message: 'fetch failed' });
  const url = URL.createObjectURL(new Blob(['abcdef']));
  const part = await fetch(url, { headers: { range: 'bytes=-2' } });
  assert.deepEqual([part.status, part.headers.get('content-range'), await part.text()], [206, 'bytes 4-5/6', 'ef']);
  URL.revokeObjectURL(url);
  await assert.rejects(fetch(url), { message: 'fetch failed' });
});

test('none of the classes can be cloned', () => {
  for (const value of [new Headers(), new FormData(), new Response(), post('')])
    assert.throws(() => structuredClone(value), { name: 'DataCloneError' });
});

test('a record gives only its own enumerable names, also through a proxy, and no symbol', () => {
  const record = Object.create({ inherited: 1 }, { a: { value: 1, enumerable: true }, hidden: { value: 1 } });
  for (const init of [record, new Proxy(record, {})]) assert.deepEqual([...new Headers(init)], [['a', '1']]);
  assert.throws(() => new Headers({ [Symbol('a')]: 1 }), TypeError);
});

test('a FormData shows its fields, on as many lines as Node gives them', () => {
  const { inspect } = require('node:util');
  const form = new FormData();
  assert.equal(inspect(form), 'FormData {}');
  form.append('username', 'ada_lovelace');
  assert.equal(inspect([[[form]]], { breakLength: Infinity }), "[ [ [ FormData { username: 'ada_lovelace' } ] ] ]");
  form.append('email', 'ada@example.com');
  assert.equal(inspect(form), "FormData {\n  username: 'ada_lovelace',\n  email: 'ada@example.com'\n}");
});
