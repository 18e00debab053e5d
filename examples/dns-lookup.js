// Prints the addresses of a name: gyre examples/dns-lookup.js example.org
const dns = require('node:dns');

if (process.env.DNS_SERVER) dns.setServers([process.env.DNS_SERVER]);
const name = process.argv[2] ?? 'example.org';

dns.resolve4(name, (error, addresses) => {
  if (error) {
    console.error(`Cannot resolve ${name}: ${error.code}`);
    process.exitCode = 1;
  } else {
    console.log(addresses.join('\n'));
  }
});
