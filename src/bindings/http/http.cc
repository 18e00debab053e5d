// HTTP/1: reading messages, and writing them straight to a native stream.

#include <cerrno>

#include "bindings/http/message_reader.h"
#include "bindings/net/outgoing.h"
#include "http/syntax.h"

namespace gyre::bindings {
namespace {

std::unique_ptr<MessageReader> create_reader(runtime::Realm& realm, bool is_request, bool bodiless,
                                             uint32_t max_head_size, http::Strictness strictness,
                                             runtime::Callback listener) {
  const http::Parser::Options options{is_request, bodiless, max_head_size, strictness};
  return std::make_unique<MessageReader>(realm, options, std::move(listener));
}

// `before` and `after` are framing, one byte a character.
double send(StreamHandle& handle, engine::Value before, engine::Value data, engine::Value after,
            bool more) {
  v8::Isolate* isolate = handle.realm().isolate();
  Outgoing& outgoing = handle.realm().state<Outgoing>().start();
  if (!outgoing.add(isolate, before, true) || !outgoing.add(isolate, data, false) ||
      !outgoing.add(isolate, after, true)) {
    return -EINVAL;
  }
  io::Stream& stream = handle.stream();
  return outgoing.finish([&](std::span<const SharedBytes> chunks) {
    if (!more) return handle.report_write(stream.write(chunks));
    stream.hold(chunks);
    return 0.0;
  });
}

bool sends_files(StreamHandle& handle) { return handle.stream().sends_files(); }

double send_file(StreamHandle& handle, v8::Local<v8::String> before, int fd, int64_t position,
                 uint32_t size, v8::Local<v8::String> after) {
  ByteBuffer framing;
  engine::append_latin1(handle.realm().isolate(), before, framing);
  const size_t split = framing.size();
  engine::append_latin1(handle.realm().isolate(), after, framing);
  return handle.report_write(handle.stream().write_file(
      framing.bytes().first(split), {fd, position, size}, framing.bytes().subspan(split)));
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
    engine::function<&MessageReader::take_unread>("takeUnread"),
    engine::function<&MessageReader::message_age>("messageAge"),
    engine::function<&MessageReader::in_head>("inHead"),
    engine::function<send>("send"),
    engine::function<sends_files>("sendsFiles"),
    engine::function<send_file>("sendFile"),
    engine::function<methods>("methods"),
    engine::function<field_names>("fieldNames"),
};
const engine::Binding kBinding("http", kExports);

}  // namespace
}  // namespace gyre::bindings
