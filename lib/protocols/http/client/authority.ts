/** "host:port" as a URL or a Host header has it, without the port if that is `defaultPort`. */
export function authority(host: string, port: number | string, defaultPort: number | string | undefined): string {
  const isBareIPv6 = host.indexOf(':') !== host.lastIndexOf(':') && !host.startsWith('[');
  const name = isBareIPv6 ? `[${host}]` : host;
  return Number(port) === defaultPort ? name : `${name}:${port}`;
}
