#include <cstdio>

#include "cli/configure.h"
#include "cli/inherited.h"
#include "cli/options.h"
#include "engine/platform.h"
#include "runtime/realm.h"
#include "runtime/version.h"

// From the build: see cmake/image.cmake.
extern "C" const uint8_t _binary_gyre_image_start[];
extern "C" const uint8_t _binary_gyre_image_end[];

namespace gyre {
namespace {

constexpr int kFailed = 1;
constexpr int kBadUsage = 9;

int complain(const std::string& program, const Error& error, int status) {
  std::fprintf(stderr, "%s: %s\n", program.c_str(), error.message.c_str());
  return status;
}

int print(const std::string& text) { return std::fputs(text.c_str(), stdout) < 0 ? kFailed : 0; }

int run(const std::string& program, std::span<const std::string> words) {
  Result<runtime::Launch> launch = cli::configure(words);
  if (!launch) return complain(program, launch.error(), kBadUsage);
  launch->program = program;
  const auto& options = launch->options;
  if (options.contains("--version")) return print("v" + std::string(runtime::version()) + "\n");
  if (options.contains("--help")) return print(cli::help_text());
  if (const auto title = options.find("--title"); title != options.end()) {
    uv_set_process_title(title->second.back().c_str());
  }
  const Result<v8::ResourceConstraints> limits = cli::heap_limits(*launch);
  if (!limits) return complain(program, limits.error(), kBadUsage);

  engine::initialize();
  const engine::Image image(Bytes(_binary_gyre_image_start, _binary_gyre_image_end));
  auto loop = io::Loop::create();
  if (!loop) return complain(program, loop.error(), kFailed);
  runtime::Realm realm(image, *std::move(loop), *std::move(launch), *limits);
  const int status = realm.run();
  std::fflush(nullptr);  // V8's tracing flags print through stdio.
  // The kernel frees everything faster than teardown would.
  std::_Exit(status);
}

}  // namespace
}  // namespace gyre

int main(int argc, char** argv) {
  gyre::cli::reset_inherited_state();
  argv = uv_setup_args(argc, argv);
  return gyre::run(argv[0], std::vector<std::string>(argv + 1, argv + argc));
}
