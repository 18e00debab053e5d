// Every flag that gyre knows. lib/ reads them through core/library/options.

#include "runtime/flags/options.h"

#include <algorithm>
#include <utility>

namespace gyre::runtime {
namespace {

using enum Option::Trait;
constexpr std::string_view kNegation = "--no-";
constexpr int kCommand = kCommandLineOnly | kWholeProcess;
constexpr int kServing = kWholeProcess | kNotInherited;

// clang-format off
constexpr Option kOptions[] = {
  {"--help", "", "print this text", kCommand, "-h"},
  {"--version", "", "print gyre's version, or Node's under the name `node`", kCommand, "-v"},
  {"--v8-options", "", "list V8's flags, which gyre accepts too", kCommand},
  {"--eval", "code", "run code instead of a file", kCommandLineOnly, "-e"},
  {"--print", "", "like --eval, and print the result", kCommandLineOnly, "-p"},
  {"--check", "", "check a script's syntax without running it", kCommandLineOnly, "-c"},
  {"--interactive", "", "start the REPL, even without a terminal", kCommandLineOnly, "-i"},
  {"--input-type", "type", "commonjs or module, or either with -typescript"},
  {"--entry-url", "", "take the script's name as a URL"},
  {"--env-file", "file", "set environment variables from a file", kCommandLineOnly},
  {"--env-file-if-exists", "file", "the same, unless the file is missing", kCommandLineOnly},
  {"--title", "title", "set the process's title", kWholeProcess},

  {"--run", "script", "run one of package.json's scripts", kCommand},
  {"--watch", "", "restart when a loaded file changes", kWholeProcess | kNotInherited},
  {"--watch-path", "path", "restart when this changes instead", kWholeProcess | kNotInherited},
  {"--watch-preserve-output", "", "do not clear the terminal", kWholeProcess | kNotInherited},
  {"--watch-kill-signal", "signal", "what ends a run (SIGTERM)", kWholeProcess | kNotInherited},

  {"--loops", "n|auto", "run the application in several supervised processes", kServing},
  {"--sticky", "", "keep each client's address on one loop", kServing | kNoValue},
  {"--shed", "ms", "under overload, answer 503 after this wait (150)", kServing | kOptionalValue},
  {"--max-in-flight", "n", "answer 503 while a loop has this many requests", kServing},
  {"--shed-spare", "path", "never answer 503 to this path, such as a health check's", kServing},
  {"--slow-route", "pattern", "keep this route's requests apart from the others", kServing},
  {"--no-bulkheads", "", "do not learn which routes block, nor keep them apart", kServing | kNoValue},
  {"--recycle-memory", "mb", "replace a loop that grows past this much memory", kServing},
  {"--watchdog", "ms", "report a callback that runs this long (500)", kServing | kOptionalValue},
  {"--watchdog-kill", "ms", "replace a loop whose callback runs this long", kServing},
  {"--drain", "seconds", "how long loops have to finish after SIGTERM or SIGHUP (25)", kServing},
  {"--wait-ready", "", "a loop is starting until it calls process.send('ready')", kServing | kNoValue},
  {"--start-timeout", "seconds", "how long a loop has to start (60)", kServing},
  {"--metrics", "[host:]port", "serve metrics, probes and a live page", kServing},
  {"--log-format", "text|json", "the form of gyre's own reports (text)", kServing},
  {"--name", "name", "name this server, for --server", kServing},
  {"--control", "command", "status, reload, scale, restart, profile or list a running server", kCommand | kOptionalValue},
  {"--server", "name|pid", "which server --control means, if several are running", kCommand},
  {"--status", "[host:]port", "print the status of the server with that --metrics port", kCommand},

  {"--require", "module", "require a module first", 0, "-r"},
  {"--import", "module", "import a module first"},
  {"--experimental-loader", "module", "register a module of asynchronous hooks", 0, "--loader"},
  {"--conditions", "name", "add a condition for packages' exports and imports", 0, "-C"},
  {"--preserve-symlinks", "", "name modules by their links, not their real paths"},
  {"--preserve-symlinks-main", "", "the same for the script itself"},
  {"--no-global-search-paths", "", "ignore NODE_PATH and ~/.node_modules"},
  {"--no-addons", "", "refuse native addons, and drop the node-addons condition"},
  {"--force-context-aware", "", "refuse addons that cannot load in more than one thread"},
  {"--force-node-api-uncaught-exceptions-policy", "", "treat what an older addon's callback throws as uncaught"},
  {"--no-require-module", "", "refuse require() of ES modules", 0, "--experimental-require-module"},
  {"--no-strip-types", "", "take no file for TypeScript", 0, "--experimental-strip-types"},
  {"--no-experimental-detect-module", "", "never take an untyped .js file for an ES module"},
  {"--experimental-import-meta-resolve", "", "let import.meta.resolve() take a parent URL"},
  {"--experimental-shadow-realm", "", "define ShadowRealm", kWholeProcess},
  {"--no-experimental-global-navigator", "", "do not define navigator"},
  {"--no-experimental-sqlite", "", "hide node:sqlite"},
  {"--no-experimental-webstorage", "", "do not define localStorage and sessionStorage", 0, "--webstorage"},
  {"--localstorage-file", "file", "where localStorage keeps its items"},
  {"--experimental-eventsource", "", "define EventSource"},
  {"--no-experimental-websocket", "", "do not define WebSocket"},

  {"--inspect", "[host:]port", "let debuggers attach (127.0.0.1:9229)", kOptionalValue},
  {"--inspect-wait", "[host:]port", "the same, and wait for one before running", kOptionalValue},
  {"--inspect-brk", "[host:]port", "the same, and pause at the first line", kOptionalValue},
  {"--inspect-port", "[host:]port", "where to listen, for SIGUSR1 too", 0, "--debug-port"},
  {"--inspect-publish-uid", "ways", "how to tell the debugger's URL (stderr,http)"},
  {"--disable-sigusr1", "", "do not let debuggers attach after SIGUSR1"},
  {"--experimental-network-inspection", "", "show outgoing requests in DevTools"},
  {"--experimental-inspector-network-resource", "", "let DevTools load inspector.NetworkResources"},
  {"--experimental-worker-inspection", "", "announce workers to every debugger"},

  {"--no-warnings", "", "print no warnings"},
  {"--disable-warning", "code", "print no warnings with this code or type"},
  {"--redirect-warnings", "file", "write warnings to a file"},
  {"--trace-warnings", "", "print warnings with their stacks"},
  {"--no-deprecation", "", "emit no deprecation warnings"},
  {"--pending-deprecation", "", "emit pending deprecation warnings too"},
  {"--throw-deprecation", "", "throw deprecation warnings"},
  {"--trace-deprecation", "", "print deprecation warnings with their stacks"},
  {"--enable-source-maps", "", "show original files and lines in stack traces"},
  {"--async-stacks", "hops", "also show the calls that scheduled a callback (10)", kOptionalValue},
  {"--trace-uncaught", "", "print where an uncaught value was thrown"},
  {"--trace-require-module", "mode", "warn of require() of ES modules: all or no-node-modules"},
  {"--trace-exit", "", "print a stack when process.exit() is called"},
  {"--unhandled-rejections", "mode", "throw, strict, warn, warn-with-error-code or none"},
  {"--abort-on-uncaught-exception", "", "abort, for a core file, instead of exiting"},
  {"--cpu-prof", "", "write a CPU profile when the program ends"},
  {"--cpu-prof-dir", "folder", "where to write it"},
  {"--cpu-prof-name", "file", "what to call it"},
  {"--cpu-prof-interval", "us", "microseconds between its samples (1000)"},
  {"--heap-prof", "", "write a profile of the memory in use when the program ends"},
  {"--heap-prof-dir", "folder", "where to write it"},
  {"--heap-prof-name", "file", "what to call it"},
  {"--heap-prof-interval", "bytes", "the mean distance between its samples (524288)"},
  {"--heapsnapshot-signal", "signal", "write a heap snapshot on this signal"},
  {"--heapsnapshot-near-heap-limit", "count", "write heap snapshots when the heap is nearly full"},
  {"--diagnostic-dir", "folder", "put those profiles and snapshots here"},
  {"--report-uncaught-exception", "", "write a diagnostic report when an error ends the program"},
  {"--report-on-fatalerror", "", "write one when the heap runs out"},
  {"--report-on-signal", "", "write one on a signal"},
  {"--report-signal", "signal", "that signal (SIGUSR2)"},
  {"--report-dir", "folder", "put reports here", 0, "--report-directory"},
  {"--report-filename", "file", "give them this name, or stdout or stderr"},
  {"--report-compact", "", "write each on one line"},
  {"--report-exclude-env", "", "leave the environment out of them"},
  {"--report-exclude-network", "", "leave the network interfaces out of them"},
  {"--no-extra-info-on-fatal-exception", "", "do not print gyre's version after an uncaught error"},
  {"--zero-fill-buffers", "", "zero what Buffer.allocUnsafe() returns", kWholeProcess},
  {"--disable-proto", "mode", "delete Object.prototype.__proto__, or throw on its use", kWholeProcess},

  {"--max-http-header-size", "bytes", "limit the head of an HTTP message (16384)"},
  {"--insecure-http-parser", "", "accept malformed HTTP headers"},
  {"--use-env-proxy", "", "send requests through HTTP_PROXY and HTTPS_PROXY"},
  {"--dns-result-order", "order", "verbatim, ipv4first or ipv6first"},
  {"--no-network-family-autoselection", "", "connect to a name's first address only", 0,
   "--enable-network-family-autoselection"},
  {"--network-family-autoselection-attempt-timeout", "ms", "how long to try each address"},
  {"--tls-min-v1.0", "", "accept TLS 1.0 and later"},
  {"--tls-min-v1.1", "", "accept TLS 1.1 and later"},
  {"--tls-min-v1.2", "", "accept TLS 1.2 and later (the default)"},
  {"--tls-min-v1.3", "", "accept only TLS 1.3"},
  {"--tls-max-v1.2", "", "use at most TLS 1.2"},
  {"--tls-max-v1.3", "", "use at most TLS 1.3 (the default)"},
  {"--tls-cipher-list", "list", "set the default TLS ciphers", kWholeProcess},
  {"--tls-keylog", "file", "append TLS session keys to this file, for debugging"},
  {"--trace-tls", "", "print every TLS message"},
  {"--use-openssl-ca", "", "the same as --use-system-ca", kWholeProcess},
  {"--use-bundled-ca", "", "the same as --use-system-ca: gyre bundles none", kWholeProcess},
  {"--use-system-ca", "", "trust the system's certificates, as gyre always does", kWholeProcess},
  {"--openssl-config", "file", "load an OpenSSL configuration", kWholeProcess},
  {"--openssl-shared-config", "", "read its section openssl_conf, not nodejs_conf", kWholeProcess},
  {"--openssl-legacy-provider", "", "allow MD4, Blowfish and other old algorithms", kWholeProcess},
  {"--secure-heap", "bytes", "keep private keys in memory that is never swapped", kWholeProcess},
  {"--secure-heap-min", "bytes", "the smallest allocation in that memory", kWholeProcess},

  {"--test", "", "find and run tests", kCommandLineOnly},
  {"--test-only", "", "run only the tests marked `only`"},
  {"--test-name-pattern", "regex", "run only the tests whose names match"},
  {"--test-skip-pattern", "regex", "skip the tests whose names match"},
  {"--test-reporter", "name", "spec, tap, dot, junit, lcov or a module"},
  {"--test-reporter-destination", "file", "stdout, stderr or a file, for each reporter"},
  {"--test-concurrency", "count", "how many test files run at once"},
  {"--test-timeout", "ms", "fail a test that takes longer"},
  {"--test-force-exit", "", "exit once the tests end"},
  {"--test-isolation", "mode", "process or none", 0, "--experimental-test-isolation"},
  {"--test-shard", "index/total", "run one part of the test files"},
  {"--test-global-setup", "module", "run its globalSetup() and globalTeardown()"},
  {"--experimental-test-coverage", "", "report which code the tests ran"},
  {"--test-coverage-include", "glob", "report only these files"},
  {"--test-coverage-exclude", "glob", "leave these files out, in place of the tests"},
  {"--test-coverage-lines", "percent", "fail if fewer of the lines ran"},
  {"--test-coverage-branches", "percent", "the same for branches"},
  {"--test-coverage-functions", "percent", "the same for functions"},
  {"--test-update-snapshots", "", "rewrite snapshot files"},

  {"--max-old-space-size", "", "=MB limits the JavaScript heap", kForV8 | kWholeProcess},
  {"--max-old-space-size-percentage", "percent", "the same, as a share of memory", kWholeProcess},
  {"--expose-gc", "", "define gc()", kForV8 | kWholeProcess},
  {"--max-semi-space-size", "", "", kForV8 | kWholeProcess},
  {"--max-heap-size", "", "", kForV8 | kWholeProcess},
  {"--stack-trace-limit", "", "", kForV8},
  {"--disallow-code-generation-from-strings", "", "", kForV8 | kWholeProcess},
  {"--enable-etw-stack-walking", "", "", kForV8 | kWholeProcess},
  {"--interpreted-frames-native-stack", "", "", kForV8 | kWholeProcess},
  {"--jitless", "", "", kForV8 | kWholeProcess},
  {"--perf-basic-prof", "", "", kForV8 | kWholeProcess},
  {"--perf-basic-prof-only-functions", "", "", kForV8 | kWholeProcess},
  {"--perf-prof", "", "", kForV8 | kWholeProcess},
  {"--perf-prof-unwinding-info", "", "", kForV8 | kWholeProcess},

  // These ask for what gyre always does.
  {"--async-context-frame"},
  {"--experimental-abortcontroller"},
  {"--experimental-fetch"},
  {"--experimental-global-webcrypto"},
  {"--experimental-json-modules"},
  {"--experimental-modules"},
  {"--experimental-storage-inspection"},
  {"--experimental-test-module-mocks"},
  {"--experimental-top-level-await"},
  {"--experimental-vm-modules"},
  {"--experimental-wasm-modules"},
  {"--experimental-worker"},
  {"--disable-wasm-trap-handler"},
  {"--experimental-wasi-unstable-preview1"},
  {"--icu-data-dir", "folder"},  // All of ICU's data is built in.

  // Node 26 ignores these too, or they tune a part of it that changes nothing a program can see.
  {"--experimental-global-customevent"},
  {"--experimental-report"},
  {"--experimental-specifier-resolution", "mode", "", 0, "--es-module-specifier-resolution"},
  {"--force-async-hooks-checks"},
  {"--http-parser", "name"},
  {"--napi-modules"},
  {"--node-snapshot"},
  {"--use-largepages", "mode"},
  {"--v8-pool-size", "count"},
  {"--worker-snapshot"},

  // Cordis and Koishi start their processes with this, and do without if it exposes nothing.
  {"--expose-internals", "", "", kCommandLineOnly},

  {"--allow-addons", "", "", kMissing},
  {"--allow-child-process", "", "", kMissing},
  {"--allow-ffi", "", "", kMissing},
  {"--allow-fs-read", "", "", kMissing},
  {"--allow-fs-write", "", "", kMissing},
  {"--allow-inspector", "", "", kMissing},
  {"--allow-net", "", "", kMissing},
  {"--allow-wasi", "", "", kMissing},
  {"--allow-worker", "", "", kMissing},
  {"--bench", "", "", kMissing},
  {"--build-sea", "", "", kMissing},
  {"--build-snapshot", "", "", kMissing},
  {"--build-snapshot-config", "", "", kMissing},
  {"--completion-bash", "", "", kMissing},
  {"--experimental-addon-modules", "", "", kMissing},
  {"--experimental-bench", "", "", kMissing},
  {"--experimental-config-file", "", "", kMissing},
  {"--experimental-default-config-file", "", "", kMissing},
  {"--experimental-import-text", "", "", kMissing},
  {"--experimental-package-map", "", "", kMissing},
  {"--experimental-quic", "", "", kMissing},
  {"--experimental-sea-config", "", "", kMissing},
  {"--experimental-stream-iter", "", "", kMissing},
  {"--experimental-vfs", "", "", kMissing},
  {"--experimental-web-worker", "", "", kMissing},
  {"--permission-audit", "", "", kMissing},
  {"--prof-process", "", "", kMissing},
  {"--snapshot-blob", "", "", kMissing},
  {"--trace-env-js-stack", "", "", kMissing},
  {"--trace-env-native-stack", "", "", kMissing},
  {"--trace-event-categories", "", "", kMissing},
  {"--trace-event-file-pattern", "", "", kMissing},
  {"--trace-events-enabled", "", "", kMissing},
  {"--trace-promises", "", "", kMissing},
  {"--trace-sigint", "", "", kMissing},
  {"--track-heap-objects", "", "", kMissing},
  {"--enable-fips", "", "", kMissing},
  {"--experimental-ffi", "", "", kMissing},
  {"--force-fips", "", "", kMissing},
  {"--frozen-intrinsics", "", "", kMissing},
  {"--experimental-print-required-tla", "", "", kMissing},
  {"--experimental-test-tag-filter", "", "", kMissing},
  {"--permission", "", "", kMissing},
  {"--test-coverage-include-all", "", "", kMissing},
  {"--test-random-seed", "", "", kMissing},
  {"--test-randomize", "", "", kMissing},
  {"--test-rerun-failures", "", "", kMissing},
  {"--trace-env", "", "", kMissing},
  {"--trace-sync-io", "", "", kMissing},
};
// clang-format on

constexpr std::string_view kUsage =
    "Usage: gyre [options] [script | -e code | -] [--] [arguments]\n"
    "\n"
    "With no script gyre is a REPL on a terminal. Otherwise, or with -, it runs standard input.\n"
    "\n"
    "Options:\n";

constexpr std::string_view kEnvironment =
    "\n"
    "Environment:\n"
    "  NODE_OPTIONS, GYRE_OPTIONS  more options, read before the command line's\n"
    "  NODE_V8_COVERAGE            a folder in which to write coverage\n"
    "  NODE_PATH                   more folders for require() to search, separated by ':'\n";

}  // namespace

std::string Option::key() const {
  if (!name.starts_with(kNegation)) return std::string(name);
  return "--" + std::string(name.substr(kNegation.size()));
}

const Option* find_option(std::string_view name) {
  const Option* found = std::ranges::find_if(
      kOptions, [&](const Option& option) { return option.alias == name || option.key() == name; });
  return found == std::end(kOptions) ? nullptr : found;
}

std::vector<std::string> environment_flags() {
  std::vector<std::string> flags;
  for (const Option& option : kOptions) {
    if (option.has(kCommandLineOnly) || option.has(kMissing)) continue;
    const std::string key = option.key();
    flags.push_back(key);
    if (!option.alias.empty()) flags.emplace_back(option.alias);
    if (option.is_switch() && !option.has(kForV8)) flags.push_back("--no" + key.substr(1));
  }
  return flags;
}

std::string help_text() {
  constexpr size_t kHelpColumn = 38;
  std::string text(kUsage);
  for (const Option& option : kOptions) {
    if (option.help.empty()) continue;
    std::string line = option.alias.size() == 2 ? "  " + std::string(option.alias) + ", " : "  ";
    line += option.name;
    if (!option.is_switch()) line.append("=").append(option.value);
    if (option.has(kOptionalValue)) line.append("[=").append(option.value).append("]");
    if (line.size() >= kHelpColumn) text += std::exchange(line, "") + "\n";
    line.resize(kHelpColumn, ' ');
    text.append(line).append(option.help).append("\n");
  }
  return text.append(kEnvironment);
}

}  // namespace gyre::runtime
