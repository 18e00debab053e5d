// Prebuilt addons from npm.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');
const { outcomeOf } = require('../../support/worker');

const uses = {
  async '@node-rs/argon2'(argon2, assert) {
    const options = { memoryCost: 64, timeCost: 1, salt: Buffer.from('a salt of length') };
    const hash = await argon2.hash('pässword', options);
    assert.match(hash, /^\$argon2id\$v=19\$m=64,t=1,p=1\$/);
    assert.equal(argon2.hashSync('pässword', options), hash);
    assert.deepEqual([await argon2.verify(hash, 'pässword'), argon2.verifySync(hash, 'other')], [true, false]);
    await assert.rejects(argon2.verify('not a hash', 'pässword'), { code: 'InvalidArg' });
  },

  async bcrypt(bcrypt, assert) {
    const salt = '$2a$05$CCCCCCCCCCCCCCCCCCCCC.';
    const hash = `${salt}E5YPO9kmyuRGyh0XouQYb4YMJKvyOeW`;
    assert.deepEqual([bcrypt.hashSync('U*U', salt), await bcrypt.hash('U*U', salt)], [hash, hash]);
    assert.deepEqual([await bcrypt.compare('U*U', hash), bcrypt.compareSync('U', hash)], [true, false]);
    assert.throws(() => bcrypt.hashSync('U*U', 'no salt'), /Invalid salt/);
  },

  async sharp(sharp, assert) {
    const svg = '<svg width="8" height="4"><rect width="8" height="4" fill="#102030"/></svg>';
    const png = await sharp(Buffer.from(svg)).png().toBuffer();
    const webp = await sharp(png).resize(2).webp({ lossless: true }).toBuffer();
    assert.deepEqual([...(await sharp(webp).removeAlpha().raw().toBuffer())], [16, 32, 48, 16, 32, 48]);
    assert.equal((await sharp(await sharp(png).jpeg().toBuffer()).metadata()).format, 'jpeg');
    assert.equal(sharp.concurrency(1), 1);
    await assert.rejects(sharp(Buffer.from('no image')).metadata(), /unsupported image format/);
  },
};

for (const [name, use] of Object.entries(uses)) {
  test(`${name} works in the main thread and in workers`, async () => {
    await use(require(name), assert);
    const load = `require(${JSON.stringify(require.resolve(name))})`;
    const code = `Object.values({ ${use} })[0](${load}, require('node:assert/strict'))
      .then(() => require('node:worker_threads').parentPort.postMessage('done'))`;
    for (const outcome of await Promise.all([1, 2].map(() => outcomeOf(new Worker(code, { eval: true }))))) {
      assert.deepEqual(outcome, { messages: ['done'], errors: [], status: 0 });
    }
  });
}
