#include "engine/binding.h"
#include "runtime/diagnostics/fatal_report.h"

template <>
constexpr auto gyre::engine::kFields<gyre::runtime::FatalReport> =
    std::tuple{// In place of each value that is not yet known, it has a NUL and the value's name.
               field("text", &runtime::FatalReport::text),
               // Or "stdout" or "stderr". A NUL in it stands for the date and time.
               field("path", &runtime::FatalReport::path)};

namespace gyre::bindings {
namespace {

constexpr engine::Export kExports[] = {
    // What is written if this thread's heap runs out.
    engine::function<runtime::set_fatal_report>("setFatalReport(report)"),
    engine::function<runtime::native_stack>("nativeStack()"),
};
const engine::Binding kBinding("report", kExports);

}  // namespace
}  // namespace gyre::bindings
