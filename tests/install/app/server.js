// An Express application that uses what depends on how gyre was installed.

const { execSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const https = require('node:https');
const path = require('node:path');
const tls = require('node:tls');
const { Worker } = require('node:worker_threads');
const bcrypt = require('bcrypt');
const express = require('express');

const app = express();
app.get('/', async (_, response) => {
  const worker = new Worker('require("node:worker_threads").parentPort.postMessage(6 * 7)', { eval: true });
  response.json({
    version: process.versions.gyre,
    worker: (await once(worker, 'message'))[0],
    nodeApiAddon: await bcrypt.compare('word', await bcrypt.hash('word', 4)),
    v8Addon: new (require('./cxx.node').Counter)().next(),
    date: new Date(0).toLocaleString('fr', { dateStyle: 'long', timeStyle: 'short', timeZone: 'Asia/Tokyo' }),
    hasAuthorities: tls.rootCertificates.length > 100,
  });
});
app.get('/process', (_, response) => {
  const { pid, execPath } = process;
  const zone = execSync('TZ=Asia/Tokyo date +%z', { encoding: 'utf8' }).trim();
  response.json({ pid, execPath, zone, user: process.getuid() });
});
app.get('/orphan', (_, response) => response.json(Number(execSync('true & echo $!'))));
app.get('/exists/:pid', ({ params }, response) => response.json(fs.existsSync(`/proc/${params.pid}`)));
app.post('/echo', (request, response) => {
  response.flushHeaders();
  request.pipe(response);
});

const [key, cert] = ['key.pem', 'cert.pem'].map((name) => fs.readFileSync(path.join(__dirname, name)));
const server = https.createServer({ key, cert }, app).listen(process.env.PORT);
process.on('SIGTERM', () => server.close());
