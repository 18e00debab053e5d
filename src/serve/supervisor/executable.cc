#include "serve/supervisor/executable.h"

#include <array>
#include <fstream>

namespace gyre::serve {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSelf = "/proc/self/exe";

// It holds the build id, which the linker derives from all of an executable's contents.
auto first_page(const fs::path& file) {
  std::array<char, 4096> page{};
  std::ifstream(file, std::ios::binary).read(page.data(), page.size());
  return page;
}

bool is_this_build(const fs::path& file) {
  std::error_code ignored;
  return fs::file_size(file, ignored) == fs::file_size(kSelf, ignored) &&
         first_page(file) == first_page(kSelf);
}

}  // namespace

// A deleted executable can still be run, but it finds its libraries by its folder. `npm ci` deletes
// that folder and writes it again, and so in effect does a deployment that prunes old releases.
Result<fs::path> executable_for_loop(const fs::path& directory) {
  std::error_code ignored;
  const fs::path now = fs::read_symlink(kSelf, ignored);
  static const fs::path installed = now;
  static const fs::path within_release = installed.lexically_relative(directory);
  if (fs::equivalent(now, kSelf, ignored)) return fs::path(kSelf);

  for (const fs::path& copy : {installed, directory / within_release}) {
    if (is_this_build(copy)) return copy;
  }
  if (fs::exists(now.parent_path(), ignored)) return fs::path(kSelf);
  return fail("",
              "gyre itself has been removed or upgraded: restart the server, or put the same "
              "build back at " +
                  installed.string());
}

}  // namespace gyre::serve
