// Serves the files of a folder: gyre examples/file-server.js [folder]

const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { pipeline } = require('node:stream/promises');

const root = path.join(fs.realpathSync(process.argv[2] ?? '.'), '/');
const types = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.txt': 'text/plain; charset=utf-8',
};

// Throws unless the URL names a regular file inside the root.
async function openFile(url) {
  const name = decodeURIComponent(url.split('?')[0]);
  const real = await fs.promises.realpath(path.join(root, name));
  if (!real.startsWith(root)) throw new Error('outside the folder');
  // O_NONBLOCK, or opening a named pipe would wait for a writer.
  const file = await fs.promises.open(real, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    // A link may have been put on the path meanwhile, so ask what was really opened.
    const [opened, stats] = await Promise.all([fs.promises.readlink(`/proc/self/fd/${file.fd}`), file.stat()]);
    if (opened !== real || !stats.isFile()) throw new Error('not a file of the folder');
    return { file, type: types[path.extname(real)] ?? 'application/octet-stream' };
  } catch (error) {
    await file.close();
    throw error;
  }
}

const server = http.createServer(async (request, response) => {
  if (request.method !== 'GET') return response.writeHead(405, { Allow: 'GET' }).end();
  const found = await openFile(request.url).catch(() => null);
  if (!found) return response.writeHead(404).end('Not found\n');

  response.writeHead(200, { 'Content-Type': found.type, 'X-Content-Type-Options': 'nosniff' });
  // pipeline() reads only as fast as the client does, and closes the file if the client leaves.
  await pipeline(found.file.createReadStream(), response).catch(() => {});
});

server.listen(process.env.PORT ?? 8000, '127.0.0.1', () => {
  console.log(`Listening on http://127.0.0.1:${server.address().port}/`);
});
