// HTTP/1: reading messages, and writing them straight to a native stream.

#include <v8-template.h>

#include <cerrno>

#include "connection/message_reader.h"
#include "connection/outgoing.h"
#include "http/syntax.h"

namespace gyre::bindings {
namespace {

using connection::Connection;
using connection::HeadFlag;
using connection::MessageReader;
using connection::Outgoing;

std::unique_ptr<MessageReader> create_reader(runtime::Realm& realm, bool is_request, bool bodiless,
                                             uint32_t max_head_size, http::Strictness strictness,
                                             MessageReader::Callback listener) {
  const http::Parser::Options options{is_request, bodiless, max_head_size, strictness};
  return std::make_unique<MessageReader>(realm, options, std::move(listener));
}

enum class SendMode {
  kWhole,
  // The bytes wait for the next write, and the status is 0.
  kMore,
  // `data` is bytes that may change once the call has returned.
  kBorrowed,
  kLast = kBorrowed,
};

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

v8::Local<v8::Object> blank_class(runtime::Realm& realm) {
  return v8::FunctionTemplate::New(realm.isolate())->GetFunction(realm.context()).ToLocalChecked();
}

v8::Local<v8::Object> copy_object(v8::Isolate* isolate, v8::Local<v8::Object> object) {
  return object->Clone(isolate);
}

std::vector<std::string_view> methods() { return {std::from_range, http::kMethods}; }
std::vector<std::string_view> field_names() { return {std::from_range, http::known_field_names()}; }

constexpr engine::Export kExports[] = {
    engine::enumeration<MessageReader::Event>("ReaderEvent"),
    engine::enumeration<HeadFlag, HeadFlag::kVersion, HeadFlag::kKeepAlive, HeadFlag::kUpgrade,
                        HeadFlag::kHasBody, HeadFlag::kHasHost, HeadFlag::kHasExpect,
                        HeadFlag::kShed, HeadFlag::kCodeShift>("HeadFlag"),
    engine::enumeration<http::Strictness>("Strictness"),
    engine::enumeration<SendMode>("SendMode"),
    engine::type<MessageReader::Callback>("ReaderListener(event, number, first, second, bytes)"),
    // `bodiless` is for the responses to a HEAD or CONNECT. The listener runs in the async context
    // of this call.
    engine::function<create_reader>(
        "createReader(isRequest, bodiless, maxHeadSize, strictness, listener)"),
    // Sends the stream's bytes to the reader and not to the stream's listener, and starts reading.
    engine::function<&MessageReader::attach>("attach(reader, stream)"),
    engine::function<&MessageReader::detach>("detach(reader)"),
    engine::function<&MessageReader::feed>("feed(reader, bytes)"),
    // Parses what is left, and then the end of the input.
    engine::function<&MessageReader::finish>("finish(reader)"),
    engine::function<&MessageReader::set_paused>("setPaused(reader, paused)"),
    // While the socket is paused an attached stream is not read, but what has arrived is parsed.
    engine::function<&MessageReader::set_socket_paused>("setSocketPaused(reader, paused)"),
    engine::function<&MessageReader::take_unread>("takeUnread(reader)"),
    // How long the message under way has taken, in milliseconds, or -1 between messages.
    engine::function<&MessageReader::message_age>("messageAge(reader)"),
    engine::function<&MessageReader::has_unread>("hasUnread(reader)"),
    engine::function<&MessageReader::in_head>("inHead(reader)"),
    // For serving under load: the application has written the first bytes of a response. `place`
    // counts the unfinished responses that come before it.
    engine::function<&MessageReader::on_response_begun>("responseBegun(reader, place)"),
    // Writes `data` (a string is UTF-8) between two pieces of framing (Latin-1). A status of 0 may
    // mean that the bytes are held for a run: see confirm() of native/stream.
    engine::function<send>("send(stream, before: string, data: string | Uint8Array, after: string, "
                           "mode): WriteStatus"),
    // A new native class with no members.
    engine::function<blank_class>("blankClass(): new () => object"),
    // A shallow copy, with the same shape.
    engine::function<copy_object>("copyObject(object)"),
    engine::function<methods>("methods()"),
    // By the id in a packed field (see http::Head). Id 0 is any other name.
    engine::function<field_names>("fieldNames()"),
};
const engine::Binding kBinding("http", kExports);

}  // namespace
}  // namespace gyre::bindings
