const assert = require('node:assert/strict');
const { createHmac, pbkdf2Sync } = require('node:crypto');
const { test } = require('node:test');

/** RFC 8018, section 5.2. */
function byDefinition(password, salt, iterations, length, digest) {
  let output = Buffer.alloc(0);
  for (let index = 1; output.length < length; index++) {
    let piece = Buffer.concat([salt, Buffer.of(0, 0, index >> 8, index)]);
    let sum = [];
    for (let i = 0; i < iterations; i++) {
      piece = createHmac(digest, password).update(piece).digest();
      sum = piece.map((byte, at) => byte ^ sum[at]);
    }
    output = Buffer.concat([output, sum]);
  }
  return output.subarray(0, length);
}

const bytes = (size) => Buffer.from(Array.from({ length: size }, (_, i) => i * 37 + size));

test('PBKDF2 gives the vectors of RFC 6070 and RFC 7914', () => {
  assert.equal(
    pbkdf2Sync('password', 'salt', 4096, 20, 'sha1').toString('hex'),
    '4b007901b765489abead49d926f721d065a429c1',
  );
  assert.equal(pbkdf2Sync('passwd', 'salt', 1, 16, 'sha256').toString('hex'), '55ac046e56e3089fec1691c22544b605');
});

for (const digest of ['sha1', 'sha224', 'sha256', 'RSA-SHA256', 'sha384', 'sha512', 'sha512-256', 'sha3-256', 'md5']) {
  test(`PBKDF2 with ${digest} follows its definition, at sizes around a block's`, () => {
    for (const password of [0, 1, 63, 64, 65, 127, 128, 129, 300].map(bytes)) {
      for (const salt of [0, 51, 52, 60, 108, 200].map(bytes)) {
        for (const [iterations, length] of [
          [1, 1],
          [2, 64],
          [5, 150],
        ]) {
          const given = [password, salt, iterations, length, digest];
          assert.deepEqual(pbkdf2Sync(...given), byDefinition(...given));
        }
      }
    }
  });
}
