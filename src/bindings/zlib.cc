#include "compress/session.h"
#include "engine/external_memory.h"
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
struct engine::ToJs<Progress> : MadeOf<ToJs, JsType::Form::kTuple, ByteBuffer, size_t, bool> {
  static MaybeValue convert(v8::Isolate* isolate, Progress progress) {
    return to_js(isolate, std::tuple(std::move(progress.output), progress.consumed, progress.more));
  }
};

namespace bindings {
namespace {

void close(engine::Emptied<Session> session) { session.value->close(); }

constexpr engine::Export kExports[] = {
    engine::type<std::shared_ptr<Session>>("Session"),
    engine::enumeration<compress::Format>("Format"),
    engine::type<Settings>("Settings"),
    // With `more`, call again with the input that is left. Without, what is left follows the end of
    // the stream.
    engine::type<Progress>("Progress[output, consumed, more]"),
    engine::alias("Done: (error: Error | null, progress: Progress) => void"),
    // Nothing else may use a session while the thread pool has it.
    engine::function<Session::create>("open(settings)"),
    // Writes up to `limit` bytes. What was decoded before an error is returned first.
    engine::function<&Session::step>("stepSync(session, input, flush, limit)"),
    runtime::pooled<&Session::step>("step(session, input, flush, limit)"),
    // Like stepSync(), but an error comes at once.
    engine::function<&Session::whole>("wholeSync(session, input, flush, limit)"),
    engine::function<&Session::reset>("reset(session)"),
    engine::function<&Session::tune>("tune(session, level, strategy)"),
    engine::function<close>("close(session)"),
    // Like wholeSync(), on a stream of its own.
    engine::function<compress::convert>("convertSync(settings, input, flush, limit)"),
    runtime::pooled<compress::convert>("convert(settings, input, flush, limit)"),
    engine::function<compress::crc32>("crc32(soFar, bytes)"),
};
const engine::Binding kBinding("zlib", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
