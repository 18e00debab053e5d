// Reads that cannot block, and so need no thread.

#include "engine/binding.h"
#include "io/files/descriptor.h"

namespace gyre::bindings {
namespace {

constexpr engine::Export kExports[] = {
    engine::function<io::files::read_cached>("readCached"),
    engine::function<io::files::ends_at>("endsAt"),
};
const engine::Binding kBinding("fs-cached", kExports);

}  // namespace
}  // namespace gyre::bindings
