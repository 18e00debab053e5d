// An archive in the OCI image layout, of two layers: a root file system, and gyre in /usr/local.

const crypto = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { gzipSync } = require('node:zlib');
const { MANIFEST, stageFor, tar, write } = require('./files.js');
const { install } = require('./tree.js');

const TAG = `localhost/gyre:${MANIFEST.version}`;
const SETTINGS = {
  User: '65534:65534',
  WorkingDir: '/srv/app',
  Env: ['PATH=/usr/local/libexec/gyre:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin'],
  Cmd: ['gyre'],
  Labels: { 'org.opencontainers.image.title': 'gyre', 'org.opencontainers.image.version': MANIFEST.version },
};

const digestOf = (bytes) => `sha256:${crypto.hash('sha256', bytes)}`;
const pathOf = ({ digest }) => `blobs/${digest.replace(':', '/')}`;

function readBase(file) {
  const bytes = fs.readFileSync(file);
  // A compressed one would be found out only by the engine that loads the image.
  if (bytes.toString('latin1', 257, 262) !== 'ustar') throw new Error(`${file} is not an uncompressed tar file`);
  return bytes;
}

function gyreLayer(folder) {
  install(path.join(folder, 'usr/local'));
  fs.mkdirSync(path.join(folder, SETTINGS.WorkingDir), { recursive: true });
  tar(path.join(folder, 'layer.tar'), folder, ['srv', 'usr']);
  return fs.readFileSync(path.join(folder, 'layer.tar'));
}

function writeImage(output, base) {
  using stage = stageFor(output);
  const layout = path.join(stage.path, 'layout');
  const writeJson = (name, value) => write(path.join(layout, name), JSON.stringify(value));
  const addBlob = (mediaType, bytes) => {
    const descriptor = { mediaType, digest: digestOf(bytes), size: Buffer.byteLength(bytes) };
    write(path.join(layout, pathOf(descriptor)), bytes);
    return descriptor;
  };

  const contents = [readBase(base), gyreLayer(stage.path)];
  const layers = contents.map((bytes) => addBlob('application/vnd.oci.image.layer.v1.tar+gzip', gzipSync(bytes)));
  const created = new Date().toISOString();
  const description = {
    created,
    architecture: 'amd64',
    os: 'linux',
    config: SETTINGS,
    rootfs: { type: 'layers', diff_ids: contents.map(digestOf) },
    history: ['the base', 'gyre'].map((comment) => ({ created, comment })),
  };
  const config = addBlob('application/vnd.oci.image.config.v1+json', JSON.stringify(description));
  const mediaType = 'application/vnd.oci.image.manifest.v1+json';
  const manifest = addBlob(mediaType, JSON.stringify({ schemaVersion: 2, mediaType, config, layers }));

  // Podman takes the image's name from the first, and containerd from the second.
  const annotations = { 'org.opencontainers.image.ref.name': TAG, 'io.containerd.image.name': TAG };
  writeJson('index.json', { schemaVersion: 2, manifests: [{ ...manifest, annotations }] });
  writeJson('oci-layout', { imageLayoutVersion: '1.0.0' });
  // `docker load` reads this, unless it stores its images in containerd.
  writeJson('manifest.json', [{ Config: pathOf(config), RepoTags: [TAG], Layers: layers.map(pathOf) }]);
  tar(output, layout, fs.readdirSync(layout));
  return output;
}

module.exports = { writeImage };
