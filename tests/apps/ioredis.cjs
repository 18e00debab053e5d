// Redis through ioredis: pipelines, transactions, Lua, binary values, pub/sub, reconnection.
// needs: redis
const assert = require('node:assert/strict');
const { randomBytes, randomUUID } = require('node:crypto');
const { once } = require('node:events');
const Redis = require('ioredis');

async function main() {
  assert.ok(process.env.REDIS_URL, 'REDIS_URL is not set');
  const prefix = `${randomUUID()}:`;
  const redis = new Redis(process.env.REDIS_URL, { retryStrategy: () => 20 });
  const other = redis.duplicate({ enableAutoPipelining: true });

  const pipeline = redis.pipeline();
  for (let i = 0; i < 5000; i++) pipeline.incr(`${prefix}hits`);
  pipeline.lpush(`${prefix}hits`, 'wrong type');
  const replies = await pipeline.exec();
  assert.match(replies.pop()[0].message, /^WRONGTYPE/);
  assert.ok(replies.length === 5000 && replies.every(([err, n], i) => err === null && n === i + 1));

  const multi = await redis.multi().hset(`${prefix}user`, { name: 'Zoë', age: 36 }).hgetall(`${prefix}user`).exec();
  assert.deepEqual(multi, [
    [null, 2],
    [null, { name: 'Zoë', age: '36' }],
  ]);

  const blob = randomBytes(3 << 20);
  await redis.set(`${prefix}blob`, blob);
  assert.ok((await redis.getBuffer(`${prefix}blob`)).equals(blob));

  redis.defineCommand('take', { numberOfKeys: 1, lua: "return redis.call('DECRBY', KEYS[1], ARGV[1])" });
  assert.deepEqual([await redis.take(`${prefix}hits`, 1000), await redis.take(`${prefix}hits`, 1000)], [4000, 3000]);

  await Promise.all(Array.from({ length: 300 }, (_, i) => other.set(`${prefix}item:${i}`, i)));
  const pages = await redis.scanStream({ match: `${prefix}item:*`, count: 50 }).toArray();
  assert.equal(new Set(pages.flat()).size, 300);

  const job = other.blpop(`${prefix}queue`, 5);
  await redis.rpush(`${prefix}queue`, 'job 1');
  assert.deepEqual(await job, [`${prefix}queue`, 'job 1']);

  // A subscriber that loses its connection reconnects and subscribes again.
  const subscriber = redis.duplicate();
  const id = await subscriber.client('ID');
  await subscriber.subscribe(`${prefix}news`);
  async function deliver(text) {
    const message = once(subscriber, 'message');
    while ((await redis.publish(`${prefix}news`, text)) === 0);
    assert.deepEqual(await message, [`${prefix}news`, text]);
  }
  await deliver('before');
  await Promise.all([once(subscriber, 'ready'), redis.client('KILL', 'ID', id)]);
  await deliver('after');

  await redis.del(await redis.keys(`${prefix}*`));
  await Promise.all([redis.quit(), other.quit(), subscriber.quit()]);
}

main().then(() => console.log('ok ioredis'));
