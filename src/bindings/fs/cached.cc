// Reads that cannot block, and so need no thread.

#include <unistd.h>

#include <tuple>

#include "engine/binding.h"
#include "io/files/descriptor.h"
#include "io/files/slice.h"

namespace gyre::bindings {
namespace {

std::optional<std::tuple<int64_t, size_t, bool>> find_cached(int fd, int64_t position,
                                                             uint32_t limit) {
  return io::files::find_cached(fd, position, limit).transform([](const auto& slice) {
    return std::tuple(slice.position, slice.size, slice.ends_file);
  });
}

void seek(int fd, int64_t position) { lseek(fd, position, SEEK_SET); }

constexpr engine::Export kExports[] = {
    engine::function<io::files::read_cached>("readCached"),
    engine::function<find_cached>("findCached"),
    engine::function<seek>("seek"),
};
const engine::Binding kBinding("fs-cached", kExports);

}  // namespace
}  // namespace gyre::bindings
