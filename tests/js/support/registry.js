const { createHash } = require('node:crypto');
const { once } = require('node:events');
const http = require('node:http');

/** An npm registry on loopback that ends with the test. */
async function startRegistry(t) {
  const documents = new Map();
  const server = http.createServer((request, response) => {
    const body = documents.get(decodeURIComponent(request.url));
    response.writeHead(body ? 200 : 404).end(body ?? '{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;

  function publish(manifest, tarball) {
    const { name, version } = manifest;
    const path = `/${name}/-/${version}.tgz`;
    const dist = { tarball: url + path, integrity: `sha512-${createHash('sha512').update(tarball).digest('base64')}` };
    const versions = { [version]: { ...manifest, dist } };
    documents.set(`/${name}`, JSON.stringify({ name, 'dist-tags': { latest: version }, versions }));
    documents.set(path, tarball);
  }
  return { url, publish };
}

module.exports = { startRegistry };
