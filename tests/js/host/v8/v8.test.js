const assert = require('node:assert/strict');
const { json } = require('node:stream/consumers');
const { test } = require('node:test');
const v8 = require('node:v8');
const { runScript } = require('../../support/script.js');
const vm = require('node:vm');

test('views are written as Node writes them', () => {
  const views = [Buffer.alloc(0), new DataView(new ArrayBuffer(0)), new BigUint64Array(), new Float16Array()];
  const bytes = v8.serialize([...views, new Float64Array(), new Uint8ClampedArray()]);
  assert.equal(bytes.toString('hex'), 'ff0f41065c0a005c09005c0c005c0d005c08005c0200240006');
});

test('values come back, at any alignment', () => {
  const value = { text: 'grüß', buffer: Buffer.from('hi'), floats: Float64Array.of(1.5), set: new Set([1n]) };
  for (let offset = 0; offset < 8; offset++) {
    const bytes = Buffer.concat([Buffer.alloc(offset), v8.serialize(value)]).subarray(offset);
    assert.deepEqual(v8.deserialize(bytes), value);
  }
});

test('bad values and cut data are errors', () => {
  assert.throws(() => v8.serialize(() => {}), /could not be cloned/);
  assert.throws(() => v8.serialize(new SharedArrayBuffer(1)), /could not be cloned/);
  const bytes = v8.serialize({ list: [Buffer.from('abc'), 'text'] });
  for (let size = 0; size < bytes.length; size++) assert.throws(() => v8.deserialize(bytes.subarray(0, size)), Error);
});

test('a Serializer and a Deserializer exchange raw fields', () => {
  const writer = new v8.Serializer();
  writer.writeHeader();
  writer.writeUint64(1, 2);
  writer.writeDouble(-0.5);
  writer.writeRawBytes(Buffer.from('ab'));
  const reader = new v8.Deserializer(writer.releaseBuffer());
  reader.readHeader();
  assert.deepEqual([reader.readUint64(), reader.readDouble(), `${reader.readRawBytes(2)}`], [[1, 2], -0.5, 'ab']);
  assert.throws(() => reader.readUint32(), /ReadUint32\(\) failed/);
});

test('the heap can be counted, searched and written out', async () => {
  const { used_heap_size: used, heap_size_limit: limit } = v8.getHeapStatistics();
  assert.ok(used > 0 && used < limit);
  class Needle {}
  const needles = [new Needle(), new Needle()];
  assert.equal(v8.queryObjects(Needle), needles.length);
  assert.ok((await json(v8.getHeapSnapshot())).strings.includes('Needle'));
});

test('profilers see allocation and collection', () => {
  v8.setFlagsFromString('--expose-gc');
  const collect = vm.runInNewContext('gc');
  const heap = v8.startHeapProfile({ sampleInterval: 64 });
  const collections = new v8.GCProfiler();
  collections.start();
  const hoard = () => Array.from({ length: 1000 }, () => ({}));
  const kept = hoard();
  collect();
  assert.ok(collections.stop().statistics.some(({ gcType }) => gcType === 'MarkSweepCompact'));
  assert.match(JSON.stringify(JSON.parse(heap.stop()).head), /"functionName":"hoard"/);
  assert.equal(kept.length, 1000);
});

test('dropped serializers are collected before their buffers pile up', () => {
  const { stdout } = runScript(() => {
    const text = 'x'.repeat(2 ** 22);
    const before = process.memoryUsage.rss();
    for (let i = 0; i < 300; i++) new v8.Serializer().writeValue(text);
    console.log((process.memoryUsage.rss() - before) / (300 * text.length));
  });
  assert.ok(Number.parseFloat(stdout) < 0.5, stdout);
});
