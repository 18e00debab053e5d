// Pins that on the main thread libuv's default loop is the one that runs, since Node-API addons put work and handles on it.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { execFileSync } = require('node:child_process');

// Declared by hand, so that no headers are needed.
const source = `
#include <unistd.h>
void* uv_default_loop(void);
int uv_queue_work(void* loop, void* request, void (*work)(void*), void (*done)(void*, int));
static long request[64];
static void work(void* unused) {}
static void done(void* unused, int status) { write(1, "work completed\\n", 15); }
void* napi_register_module_v1(void* env, void* exports) {
  uv_queue_work(uv_default_loop(), request, work, done);
  return exports;
}`;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'addon-'));
const file = path.join(folder, 'addon.node');
execFileSync('x86_64-conda-linux-gnu-gcc', ['-w', '-shared', '-fPIC', '-o', file, '-x', 'c', '-'], { input: source });
require(file);
fs.rmSync(folder, { recursive: true });
setTimeout(() => console.log('end'), 300);
