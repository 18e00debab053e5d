// Reads that cannot block, and so need no thread.

#include "engine/binding.h"
#include "io/files/descriptor.h"

namespace gyre::bindings {
namespace {

constexpr engine::Export kExports[] = {
    // Reads what is in memory already, at the file's own offset if `position` is negative. 0 says
    // nothing: ask read().
    engine::function<io::files::read_cached>("readCached(fd, into: Uint8Array, position)"),
    // Whether a regular file is known to end there.
    engine::function<io::files::ends_at>("endsAt(fd, position)"),
};
const engine::Binding kBinding("fs-cached", kExports);

}  // namespace
}  // namespace gyre::bindings
