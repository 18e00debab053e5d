const { createHash } = require('node:crypto');
const https = require('node:https');
const { gzipSync } = require('node:zlib');
const { issue } = require('./certificates');
const { listen } = require('./tls');

/** An npm registry on loopback that ends with the test. Like a real one, it speaks HTTPS and compresses. */
async function startRegistry(t) {
  const documents = new Map();
  const { key, cert, caFile } = issue({ altNames: ['127.0.0.1'] });
  const server = https.createServer({ key, cert }, (request, response) => {
    const body = documents.get(decodeURIComponent(request.url));
    response.writeHead(body ? 200 : 404, { 'content-encoding': 'gzip' }).end(gzipSync(body ?? '{}'));
  });
  const url = `https://127.0.0.1:${(await listen(t, server)).port}`;

  function publish(manifest, tarball) {
    const { name, version } = manifest;
    const path = `/${name}/-/${version}.tgz`;
    const dist = { tarball: url + path, integrity: `sha512-${createHash('sha512').update(tarball).digest('base64')}` };
    const versions = { [version]: { ...manifest, dist } };
    documents.set(`/${name}`, JSON.stringify({ name, 'dist-tags': { latest: version }, versions }));
    documents.set(path, tarball);
  }
  return { url, caFile, publish };
}

module.exports = { startRegistry };
