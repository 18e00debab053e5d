// HTTP/1: reading messages, and writing them straight to a native stream.

#include <v8-template.h>

#include <cerrno>

#include "connection/message_reader.h"
#include "connection/outgoing.h"
#include "http/syntax.h"

namespace gyre::bindings {
namespace {

using connection::Connection;
using connection::MessageReader;
using connection::Outgoing;

std::unique_ptr<MessageReader> create_reader(runtime::Realm& realm, bool is_request, bool bodiless,
                                             uint32_t max_head_size, http::Strictness strictness,
                                             runtime::Callback listener) {
  const http::Parser::Options options{is_request, bodiless, max_head_size, strictness};
  return std::make_unique<MessageReader>(realm, options, std::move(listener));
}

// What lib/native/http.d.ts calls SendMode.
enum class SendMode { kWhole, kMore, kBorrowed, kLast = kBorrowed };

// `before` and `after` are framing, one byte a character.
double send(Connection& handle, engine::Value before, engine::Value data, engine::Value after,
            SendMode mode) {
  v8::Isolate* isolate = handle.realm().isolate();
  Outgoing& outgoing = handle.realm().state<Outgoing>().start();
  if (!outgoing.add(isolate, before, true)) return -EINVAL;
  if (mode == SendMode::kBorrowed) {
    outgoing.add_borrowed(engine::borrow_bytes(data).value_or(MutableBytes()));
  } else if (!outgoing.add(isolate, data, false)) {
    return -EINVAL;
  }
  if (!outgoing.add(isolate, after, true)) return -EINVAL;
  io::Stream& stream = handle.stream();
  return outgoing.finish([&](std::span<const SharedBytes> chunks) {
    if (mode != SendMode::kMore) return handle.report_unwatched_write(stream.write(chunks));
    stream.cork(chunks);
    return 0.0;
  });
}

v8::Local<v8::Function> blank_class(runtime::Realm& realm) {
  return v8::FunctionTemplate::New(realm.isolate())->GetFunction(realm.context()).ToLocalChecked();
}

v8::Local<v8::Object> copy_object(v8::Isolate* isolate, v8::Local<v8::Object> object) {
  return object->Clone(isolate);
}

std::vector<std::string_view> methods() { return {std::from_range, http::kMethods}; }
std::vector<std::string_view> field_names() { return {std::from_range, http::known_field_names()}; }

constexpr engine::Export kExports[] = {
    engine::function<create_reader>("createReader"),
    engine::function<&MessageReader::attach>("attach"),
    engine::function<&MessageReader::detach>("detach"),
    engine::function<&MessageReader::feed>("feed"),
    engine::function<&MessageReader::finish>("finish"),
    engine::function<&MessageReader::set_paused>("setPaused"),
    engine::function<&MessageReader::set_socket_paused>("setSocketPaused"),
    engine::function<&MessageReader::take_unread>("takeUnread"),
    engine::function<&MessageReader::message_age>("messageAge"),
    engine::function<&MessageReader::has_unread>("hasUnread"),
    engine::function<&MessageReader::in_head>("inHead"),
    engine::function<send>("send"),
    engine::function<blank_class>("blankClass"),
    engine::function<copy_object>("copyObject"),
    engine::function<methods>("methods"),
    engine::function<field_names>("fieldNames"),
};
const engine::Binding kBinding("http", kExports);

}  // namespace
}  // namespace gyre::bindings
