// Built-in functions are data properties from the start, so tools that skip getters (sinon.stub, promisifyAll, automocks) see them.
const wanted = {
  crypto: ['pbkdf2', 'scrypt', 'generateKeyPair', 'createCipheriv', 'createSign', 'sign', 'verify', 'randomBytes'],
  tls: ['createSecureContext', 'checkServerIdentity', 'connect'],
  process: ['getuid', 'setuid'],
  util: ['callbackify', 'isDeepStrictEqual'],
};
for (const [name, keys] of Object.entries(wanted)) {
  const module = require(`node:${name}`);
  console.log(
    name,
    'skipped:',
    keys.filter((key) => typeof Object.getOwnPropertyDescriptor(module, key).value !== 'function'),
  );
}
