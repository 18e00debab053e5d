// A cache in front of a slow HTTP backend: deduplication, TTL, invalidation, failures.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { createCache } from 'async-cache-dedupe';

let backendCalls = 0;
const backend = createServer(async (req, res) => {
  const version = ++backendCalls;
  await sleep(20);
  res.writeHead(req.url === '/0' ? 500 : 200).end(JSON.stringify({ id: Number(req.url.slice(1)), version }));
});
await once(backend.listen(0, '127.0.0.1'), 'listening');

async function load({ id }) {
  const res = await fetch(`http://127.0.0.1:${backend.address().port}/${id}`);
  const user = await res.json();
  if (!res.ok) throw new Error(`backend said ${res.status}`);
  return user;
}

const seen = { deduped: 0, hits: 0, errors: 0 };
const cache = createCache({
  ttl: 60,
  storage: { type: 'memory', options: { invalidation: true } },
  onDedupe: () => seen.deduped++,
  onHit: () => seen.hits++,
  onError: () => seen.errors++,
});
cache.define('user', { references: ({ id }) => [`user:${id}`] }, load);
cache.define('briefly', { ttl: 1 }, load);

const users = await Promise.all(Array.from({ length: 100 }, (_, i) => cache.user({ id: 1 + (i % 2), lang: 'en' })));
assert.deepEqual([backendCalls, seen.deduped], [2, 98]);
assert.ok(users.every((user, i) => user.id === 1 + (i % 2)));

// The order of keys does not matter to the cache key.
assert.deepEqual(await cache.user({ lang: 'en', id: 1 }), users[0]);
assert.deepEqual([backendCalls, seen.hits], [2, 1]);

await cache.invalidateAll('user:1');
assert.equal((await cache.user({ id: 1, lang: 'en' })).version, 3);
assert.deepEqual(await cache.user({ id: 2, lang: 'en' }), users[1]);

// One failure rejects every waiter and is not cached.
const failures = await Promise.allSettled([cache.user({ id: 0 }), cache.user({ id: 0 })]);
assert.deepEqual(
  failures.map((f) => f.reason.message),
  ['backend said 500', 'backend said 500'],
);
await assert.rejects(cache.user({ id: 0 }), /500/);
assert.deepEqual([backendCalls, seen.errors], [5, 2]);

const before = await cache.briefly({ id: 7 });
await sleep(2100);
assert.equal((await cache.briefly({ id: 7 })).version, before.version + 1);

await once(backend.close(), 'close');
console.log('ok async-cache-dedupe');
