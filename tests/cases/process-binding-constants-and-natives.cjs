// The process.binding names that Node still allows, and that old dependencies read as they load, give their tables.
const checks = {
  constants: (b) => [b.fs.O_CREAT, b.os.errno.EBADF, b.os.signals.SIGTERM],
  natives: (b) => ['fs', 'http'].map((name) => name in b),
  uv: (b) => [b.errname(-2), b.UV_EOF],
  util: (b) => [b.isDate(new Date())],
  buffer: (b) => [b.kStringMaxLength > 0],
};
for (const [name, check] of Object.entries(checks)) {
  try {
    console.log(name, ...check(process.binding(name)));
  } catch (error) {
    console.log(name, 'threw', error.code);
  }
}
