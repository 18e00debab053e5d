// Certificates made on the spot by the `openssl` on PATH.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { isIP } = require('node:net');
const os = require('node:os');
const path = require('node:path');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-certificates-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
let count = 0;

function newFile(text = '') {
  const file = path.join(folder, `${++count}`);
  fs.writeFileSync(file, text);
  return file;
}

function openssl(...args) {
  return execFileSync('openssl', args.flat(), { stdio: ['ignore', 'pipe', 'pipe'] });
}

/** What `openssl ca` needs to act for an authority. */
function authorityArguments({ keyFile, certFile }) {
  const config = `[ca]
default_ca = own
[own]
database = ${newFile()}
new_certs_dir = ${folder}
rand_serial = yes
default_md = sha256
copy_extensions = copy
policy = any
[any]
commonName = supplied
`;
  return ['ca', '-batch', '-config', newFile(config), '-keyfile', keyFile, '-cert', certFile];
}

function create(name, extension, issuer, validity) {
  const keyFile = newFile();
  const request = ['req', '-new', '-config', '/dev/null', '-subj', `/CN=${name}`, '-addext', extension];
  request.push('-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', keyFile);
  const cert = issuer
    ? openssl(authorityArguments(issuer), '-notext', '-in', newFile(openssl(request)), validity)
    : openssl(request, '-x509', validity);
  return { key: fs.readFileSync(keyFile, 'utf8'), cert: `${cert}`, keyFile, certFile: newFile(cert) };
}

/** A root, or with `issuer` an intermediate. */
function createAuthority(name, issuer) {
  return create(name, 'basicConstraints=critical,CA:TRUE', issuer, ['-days', '2']);
}

let root;
function defaultAuthority() {
  root ??= createAuthority('gyre test root');
  return root;
}

/** Returns { key, cert, ca } as PEM, and { keyFile, certFile, caFile }. An `issuer` of null makes it self-signed. */
function issue({ name = 'localhost', altNames = [name], issuer = defaultAuthority(), expired = false } = {}) {
  const names = altNames.map((each) => `${isIP(each) ? 'IP' : 'DNS'}:${each}`).join();
  const validity = expired ? ['-startdate', '20200101000000Z', '-enddate', '20200102000000Z'] : ['-days', '2'];
  const made = create(name, `subjectAltName=${names}`, issuer, validity);
  const { cert: ca, certFile: caFile } = issuer ?? made;
  return { ...made, ca, caFile };
}

/** A revocation list that names one certificate of the default authority. */
function revoke({ certFile }) {
  const authority = authorityArguments(defaultAuthority());
  openssl(authority, '-revoke', certFile);
  return openssl(authority, '-gencrl', '-crldays', '2');
}

/** The default authority's OCSP response about a certificate. */
function ocspResponse({ certFile }) {
  const authority = defaultAuthority();
  const output = newFile();
  const signer = ['-CA', authority.certFile, '-rsigner', authority.certFile, '-rkey', authority.keyFile];
  openssl(
    'ocsp',
    '-index',
    newFile(),
    signer,
    '-issuer',
    authority.certFile,
    '-cert',
    certFile,
    '-ndays',
    '1',
    '-respout',
    output,
  );
  return fs.readFileSync(output);
}

function toPfx({ keyFile, certFile }, passphrase) {
  return openssl('pkcs12', '-export', '-inkey', keyFile, '-in', certFile, '-passout', `pass:${passphrase}`);
}

module.exports = { createAuthority, issue, ocspResponse, revoke, toPfx };
