#include <csignal>
#include <cstdio>

#include "engine/platform.h"
#include "runtime/realm.h"

// From the build: see cmake/image.cmake.
extern "C" const uint8_t _binary_gyre_image_start[];
extern "C" const uint8_t _binary_gyre_image_end[];

int main(int argc, char** argv) {
  using namespace gyre;
  std::signal(SIGPIPE, SIG_IGN);
  runtime::Launch launch{.program = argv[0], .arguments = {argv + 1, argv + argc}};

  engine::initialize();
  const engine::Image image(Bytes(_binary_gyre_image_start, _binary_gyre_image_end));
  auto loop = io::Loop::create();
  if (!loop) {
    std::fprintf(stderr, "gyre: %s\n", loop.error().message.c_str());
    return 1;
  }
  v8::ResourceConstraints limits;
  limits.ConfigureDefaults(uv_get_total_memory(), 0);
  runtime::Realm realm(image, *std::move(loop), std::move(launch), limits);
  // The kernel frees everything faster than teardown would.
  std::_Exit(realm.run());
}
