// The Debian package: gyre in /usr, and the units of deploy/ as templates, with an instance for each application.

const { execFileSync } = require('node:child_process');
const crypto = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { gzipSync } = require('node:zlib');
const { filesUnder, MANIFEST, ROOT, stageFor, write } = require('./files.js');
const { install } = require('./tree.js');

// Debian's own tools take the packager's name from these.
const { DEBFULLNAME = 'The gyre authors', DEBEMAIL = 'gyre@example.invalid' } = process.env;
const MAINTAINER = `${DEBFULLNAME} <${DEBEMAIL}>`;

const read = (...names) => fs.readFileSync(path.join(...names), 'utf8');
const compress = (text) => gzipSync(text, { level: 9 });

function asTemplate(unit) {
  return (
    read(ROOT, 'deploy', unit)
      .replaceAll('/usr/local/bin/', '/usr/bin/')
      .replace(/^Description=.*/m, '$& (%i)\nDocumentation=man:gyre(1)')
      .replace(/\bapp\.(service|socket)/g, 'gyre@%i.$1')
      .replaceAll('/srv/app', '/srv/%i')
      .replace(/\bapp\b/g, 'gyre-%i')
      // systemd would name the user after the template, and all instances would share it.
      .replace('DynamicUser=yes', '$&\nUser=gyre-%i')
  );
}

function manualPage() {
  const help = execFileSync(process.execPath, ['--help'], { encoding: 'utf8' });
  return `.TH GYRE 1 "" "gyre ${MANIFEST.version}"
.SH NAME
gyre \\- ${MANIFEST.description}
.SH DESCRIPTION
.nf
${help.replaceAll('\\', '\\e').replaceAll('-', '\\-').replace(/^[.']/gm, '\\&$&')}.fi
`;
}

function changelog() {
  return `gyre (${MANIFEST.version}) unstable; urgency=medium

  * See NEWS.gz.

 -- ${MAINTAINER}  ${new Date().toUTCString().replace('GMT', '+0000')}
`;
}

function control(files) {
  const kibibytes = files.reduce((sum, [, contents]) => sum + Math.ceil(contents.length / 1024), 0);
  return `Package: gyre
Version: ${MANIFEST.version}
Architecture: amd64
Maintainer: ${MAINTAINER}
Installed-Size: ${kibibytes}
Depends: libc6 (>= 2.34), ca-certificates
Section: javascript
Priority: optional
Description: JavaScript server runtime with Node's API
 gyre runs existing Express, Fastify, NestJS and Next.js servers unmodified,
 and keeps answering when a handler blocks or the load is too high.
 .
 The systemd unit gyre@NAME runs /srv/NAME/server.js.
`;
}

function writeDeb(output) {
  using stage = stageFor(output);
  const root = path.join(stage.path, 'root');
  const at = (...names) => path.join(root, ...names);
  install(at('usr'));
  for (const kind of ['service', 'socket']) write(at(`lib/systemd/system/gyre@.${kind}`), asTemplate(`app.${kind}`));
  write(at('usr/share/man/man1/gyre.1.gz'), compress(manualPage()));
  write(at('usr/share/doc/gyre/changelog.gz'), compress(changelog()));
  write(at('usr/share/doc/gyre/NEWS.gz'), compress(read(ROOT, 'CHANGELOG.md')));
  const others = 'The licences of the libraries that come with gyre are in /usr/share/licenses/gyre.';
  write(at('usr/share/doc/gyre/copyright'), `${read(ROOT, 'LICENSE')}\n${others}\n`);
  write(at('usr/share/lintian/overrides/gyre'), read(__dirname, 'debian/lintian-overrides'));

  const files = filesUnder(root, (name) => !fs.lstatSync(at(name)).isSymbolicLink());
  write(at('DEBIAN/control'), control(files));
  write(at('DEBIAN/md5sums'), files.map(([name, contents]) => `${crypto.hash('md5', contents)}  ${name}\n`).join(''));
  for (const script of ['postinst', 'prerm', 'postrm']) {
    write(at('DEBIAN', script), read(__dirname, 'debian', script), { mode: 0o755 });
  }
  // gzip, because xz takes ten times as long.
  execFileSync('dpkg-deb', ['--root-owner-group', '-Zgzip', '-z6', '--build', root, output]);
  return output;
}

module.exports = { writeDeb };
