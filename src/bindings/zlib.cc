#include "compress/session.h"
#include "runtime/pooled.h"

namespace gyre {

using compress::Progress;
using compress::Session;
using compress::Settings;

template <>
constexpr auto engine::kFields<Settings> = std::tuple{
    field("format", &Settings::format),
    field("dictionary", &Settings::dictionary),
    field("rejectTrailing", &Settings::reject_trailing),
    field("level", &Settings::level),
    field("windowBits", &Settings::window_bits),
    field("memLevel", &Settings::memory_level),
    field("strategy", &Settings::strategy),
    field("parameters", &Settings::parameters),
    field("pledgedSize", &Settings::pledged_size),
};

template <>
struct engine::ToJs<Progress> {
  static MaybeValue convert(v8::Isolate* isolate, Progress progress) {
    return to_js(isolate, std::tuple(std::move(progress.output), progress.consumed, progress.more));
  }
};

namespace bindings {
namespace {

void close(v8::Isolate* isolate, engine::Value handle) {
  const std::shared_ptr<void>* session = engine::unwrap(isolate, handle, typeid(Session));
  if (!session) return;
  static_cast<Session*>(session->get())->close();
  engine::discount(isolate, handle);
}

constexpr engine::Export kExports[] = {
    engine::function<Session::create>("open"),
    engine::function<&Session::step>("stepSync"),
    runtime::pooled<&Session::step>("step"),
    engine::function<&Session::whole>("wholeSync"),
    engine::function<&Session::reset>("reset"),
    engine::function<&Session::tune>("tune"),
    engine::function<close>("close"),
    engine::function<compress::convert>("convertSync"),
    runtime::pooled<compress::convert>("convert"),
    engine::function<compress::crc32>("crc32"),
};
const engine::Binding kBinding("zlib", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
