// Who is measured: gyre, the peers and the native servers that this machine has, and how each starts.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { CLIENT_CORE } = require('./clients.js');
const { freePort, peerCommands, Server } = require('./server.js');

const PEERS = ['node', 'bun', 'deno'];
const BARE = path.join(path.dirname(process.execPath), 'bare-responder');
const APACHE_MODULES = process.env.APACHE_MODULES ?? '/usr/lib/apache2/modules';

const programFile = (name) => path.join(__dirname, 'programs', `${name}.js`);
const findTool = (name) =>
  [...process.env.PATH.split(':'), '/usr/sbin'].map((folder) => path.join(folder, name)).find(fs.existsSync);

function nginxConfiguration(folder, port, { secure, client, file, expected }) {
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path "${folder}";`);
  const tls = `ssl_protocols TLSv1.3; ssl_certificate "${folder}/cert.pem"; ssl_certificate_key "${folder}/key.pem";`;
  const answer = file ? `root "${folder}"; try_files /file =404;` : `return 200 ${JSON.stringify(expected)};`;
  // The default user and group may not exist. With no master process, nginx never changes to these.
  return `user root root; daemon off; master_process off; pid "${folder}/nginx.pid"; error_log stderr;
    events { worker_connections 12000; }
    http {
      access_log off; sendfile on; keepalive_requests 1000000000; ${temporary.join(' ')}
      server {
        listen 127.0.0.1:${port} ${secure ? 'ssl' : ''} ${client === 'http2' ? 'http2' : ''};
        ${secure ? tls : ''}
        location / { ${answer} }
      }
    }`;
}

/** The worker module gives each connection a thread, so it gets as many as it needs and few more. */
function apacheConfiguration(folder, port, connections) {
  const threads = connections + 10;
  return `LoadModule mpm_worker_module "${APACHE_MODULES}/mod_mpm_worker.so"
    LoadModule authz_core_module "${APACHE_MODULES}/mod_authz_core.so"
    LoadModule alias_module "${APACHE_MODULES}/mod_alias.so"
    ServerName 127.0.0.1
    Listen 127.0.0.1:${port}
    User #65534
    Group #65534
    PidFile "${folder}/apache.pid"
    ErrorLog "${folder}/apache.log"
    DocumentRoot "${folder}"
    AliasMatch ^/$ "${folder}/file"
    MaxKeepAliveRequests 0
    KeepAliveTimeout 65
    ServerLimit 1
    ThreadLimit ${threads}
    ThreadsPerChild ${threads}
    MaxRequestWorkers ${threads}\n`;
}

/** Writes what programs/credentials.js reads. */
function writeCertificate(folder) {
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', 'key.pem'];
  const request = ['req', '-x509', '-config', '/dev/null', '-subj', '/CN=localhost', ...key, '-out', 'cert.pem'];
  execFileSync('openssl', request, { cwd: folder, stdio: 'pipe' });
}

class Entrants {
  /** `folder` is for configurations and files to serve. */
  constructor(peersFolder, folder) {
    this.folder = folder;
    this.commands = { gyre: [process.execPath], ...peerCommands(peersFolder) };
    this.runtimes = Object.keys(this.commands);
    this.peers = this.runtimes.slice(1);
    fs.chmodSync(folder, 0o755); // Apache gives up root.
  }

  /** Whether a runtime, a native server or a load generator is here. */
  has(name) {
    if (name === 'gyre' || PEERS.includes(name)) return name in this.commands;
    return name === 'bare' || findTool(name === 'apache' ? 'apache2' : name) !== undefined;
  }

  /** Writes what the servers of a workload read. */
  prepare({ file, expected, secure }) {
    fs.writeFileSync(path.join(this.folder, 'file'), file ?? expected, { mode: 0o644 });
    if (secure) writeCertificate(this.folder);
  }

  /** What a proxy asks. It shares the load generator's core. */
  startUpstream() {
    return Server.start([BARE], {}, CLIENT_CORE);
  }

  async start(name, workload, { connections, upstream } = {}) {
    const { folder } = this;
    if (name === 'bare') return Server.start([BARE]);
    if (name in this.commands) {
      const env = { BENCH_FOLDER: folder, BENCH_FILE: path.join(folder, 'file'), BENCH_UPSTREAM: upstream?.port };
      return Server.start([...this.commands[name], programFile(workload.program)], env);
    }
    const port = await freePort();
    const file = path.join(folder, `${name}.conf`);
    if (name === 'nginx') {
      fs.writeFileSync(file, nginxConfiguration(folder, port, workload));
      return Server.startOn(port, [findTool('nginx'), '-p', folder, '-e', 'stderr', '-c', file]);
    }
    fs.writeFileSync(file, apacheConfiguration(folder, port, connections));
    return Server.startOn(port, [findTool('apache2'), '-X', '-d', folder, '-f', file]);
  }
}

module.exports = { Entrants, PEERS, programFile, writeCertificate };
