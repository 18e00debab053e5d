// HTTP/2 sessions.

#include "connection/http2_link.h"
#include "engine/encoding.h"

namespace gyre {

using http::h2::Options;

template <>
constexpr auto engine::kFields<Options> = std::tuple{
    field("isServer", &Options::is_server),
    field("strictFieldWhitespaceValidation", &Options::strict_whitespace),
    field("paddingStrategy", &Options::padding),
    field("maxSessionMemory", &Options::max_memory),
    field("maxHeaderListPairs", &Options::max_header_pairs),
    field("maxSessionInvalidFrames", &Options::max_invalid_frames),
    field("maxSessionRejectedStreams", &Options::max_rejected_streams),
    field("maxSettings", &Options::max_settings),
    field("maxReservedRemoteStreams", &Options::max_reserved_streams),
    field("maxDeflateDynamicTableSize", &Options::max_deflate_table_size),
    field("maxSendHeaderBlockLength", &Options::max_send_header_block),
    field("peerMaxConcurrentStreams", &Options::peer_max_streams),
    field("streamResetBurst", &Options::reset_burst),
    field("streamResetRate", &Options::reset_rate),
};

}  // namespace gyre

namespace gyre::bindings {
namespace {

using connection::Http2Link;
using http::h2::Session;
using http::h2::StreamId;
using String = v8::Local<v8::String>;

std::unique_ptr<Http2Link> create(runtime::Realm& realm, const Options& options,
                                  Http2Link::Callback listener) {
  return std::make_unique<Http2Link>(realm, options, std::move(listener));
}

// Makes a method of Session callable with the link's id.
template <auto kMethod, class... Argument>
auto on_session(Http2Link& link, Argument... arguments) {
  return (link.session().*kMethod)(std::move(arguments)...);
}

// The same, for one that takes a stream and its fields.
template <auto kMethod, class... Argument>
int with_fields(v8::Isolate* isolate, Http2Link& link, StreamId id, String fields,
                Argument... arguments) {
  ByteBuffer bytes;
  engine::encode(isolate, fields, text::Encoding::kLatin1, bytes);
  return (link.session().*kMethod)(id, bytes.text(), arguments...);
}

int request(v8::Isolate* isolate, Http2Link& link, String fields, bool end) {
  ByteBuffer bytes;
  engine::encode(isolate, fields, text::Encoding::kLatin1, bytes);
  return link.session().request(bytes.text(), end);
}

int respond(v8::Isolate* isolate, Http2Link& link, StreamId id, String fields, bool end) {
  ByteBuffer bytes;
  engine::encode(isolate, fields, text::Encoding::kLatin1, bytes);
  return link.respond(id, bytes.text(), end);
}

size_t write_text(v8::Isolate* isolate, Http2Link& link, StreamId id, String data) {
  const auto bytes = std::make_shared<ByteBuffer>();
  engine::encode(isolate, data, text::Encoding::kUtf8, *bytes);
  link.session().write(id, {bytes->bytes(), bytes});
  return bytes->size();
}

int set_next_stream(Http2Link& link, StreamId id) {
  return nghttp2_session_set_next_stream_id(link.session().raw(), id);
}

int set_window(Http2Link& link, int32_t size) {
  return nghttp2_session_set_local_window_size(link.session().raw(), 0, 0, size);
}

std::vector<double> numbers(auto... values) { return {static_cast<double>(values)...}; }

std::vector<double> session_state(Http2Link& link) {
  nghttp2_session* raw = link.session().raw();
  return numbers(
      nghttp2_session_get_effective_local_window_size(raw),
      nghttp2_session_get_effective_recv_data_length(raw), nghttp2_session_get_next_stream_id(raw),
      nghttp2_session_get_local_window_size(raw), nghttp2_session_get_last_proc_stream_id(raw),
      nghttp2_session_get_remote_window_size(raw), nghttp2_session_get_outbound_queue_size(raw),
      nghttp2_session_get_hd_deflate_dynamic_table_size(raw),
      nghttp2_session_get_hd_inflate_dynamic_table_size(raw));
}

std::tuple<int, int, int, int> stream_state(Http2Link& link, StreamId id) {
  nghttp2_session* raw = link.session().raw();
  nghttp2_stream* stream = nghttp2_session_find_stream(raw, id);
  if (!stream) return {NGHTTP2_STREAM_STATE_IDLE, 0, 0, 0};
  return {nghttp2_stream_get_state(stream), nghttp2_session_get_stream_local_close(raw, id),
          nghttp2_session_get_stream_remote_close(raw, id),
          nghttp2_session_get_stream_local_window_size(raw, id)};
}

auto traffic(Http2Link& link) {
  const http::h2::Traffic& all = link.session().traffic();
  return std::tuple(all.frames_received, all.frames_sent, all.bytes_received, all.bytes_sent);
}

std::string_view describe_error(int code) { return nghttp2_strerror(code); }

constexpr engine::Export kExports[] = {
    engine::enumeration<http::h2::EventType>("SessionEvent"),
    engine::type<Http2Link::Payload>("Payload"),
    engine::type<Http2Link::Callback>("SessionListener(event, stream, code, detail, payload)"),
    // One of nghttp2's error codes if it is negative.
    engine::alias("Status: number"),
    // "NAME\nVALUE\n" for each field, with "\r" before a sensitive name.
    engine::alias("Fields: string"),
    engine::type<Options>("Options"),
    engine::function<create>("create(options, listener)"),
    engine::function<&Http2Link::attach>("attach(id, stream)"),
    engine::function<&Http2Link::feed>("feed(id, bytes)"),
    // Says that the bytes of the last Output event have left.
    engine::function<&Http2Link::unblock>("unblock(id)"),
    // Whether the caller must arrange a flush() for what it has queued.
    engine::function<&Http2Link::needs_flush>("needsFlush(id)"),
    engine::function<&Http2Link::flush>("flush(id)"),
    engine::function<&Http2Link::take_output>("takeOutput(id)"),
    // These two return the new stream, or a Status.
    engine::function<request>("request(id, fields: Fields, end)"),
    engine::function<with_fields<&Session::promise>>("promise(id, parent, fields: Fields)"),
    engine::function<respond>("respond(id, stream, fields: Fields, end): Status"),
    engine::function<with_fields<&Session::inform>>("inform(id, stream, fields: Fields): Status"),
    engine::function<with_fields<&Session::send_trailers>>(
        "sendTrailers(id, stream, fields: Fields): Status"),
    // Returns the size as UTF-8.
    engine::function<write_text>("writeText(id, stream, data)"),
    // One write at a time: Written or Closed follows.
    engine::function<on_session<&Session::write, StreamId, SharedBytes>>("write(id, stream, data)"),
    // Returns whether the end goes in a frame of its own, and so EndWritten follows.
    engine::function<on_session<&Session::finish, StreamId, bool>>("finish(id, stream, trailers)"),
    engine::function<on_session<&Session::reset, StreamId, uint32_t>>("reset(id, stream, code)"),
    engine::function<on_session<&Session::consume, StreamId, uint32_t>>(
        "consume(id, stream, size)"),
    engine::function<on_session<&Session::send_settings, Bytes>>("settings(id, packed): Status"),
    engine::function<on_session<&Session::ping, Bytes>>("ping(id, payload): Status"),
    engine::function<on_session<&Session::goaway, uint32_t, StreamId, Bytes>>(
        "goaway(id, code, lastStream, data): Status"),
    engine::function<on_session<&Session::announce_shutdown>>("announceShutdown(id): Status"),
    engine::function<on_session<&Session::altsvc, StreamId, Bytes, Bytes>>(
        "altsvc(id, stream, origin, value): Status"),
    engine::function<on_session<&Session::origins, std::string_view>>("origins(id, lines): Status"),
    // Body bytes that wait, for one stream or, with 0, for all.
    engine::function<on_session<&Session::unsent, StreamId>>("unsent(id, stream)"),
    engine::function<set_next_stream>("setNextStream(id, stream): Status"),
    engine::function<set_window>("setWindow(id, size): Status"),
    // In the order of `session.state`.
    engine::function<session_state>("sessionState(id)"),
    engine::function<stream_state>(
        "streamState(id, stream) -> [state, localClose, remoteClose, window]"),
    engine::function<traffic>("traffic(id) -> [framesIn, framesOut, bytesIn, bytesOut]"),
    engine::function<describe_error>("describeError(status: Status)"),
};
const engine::Binding kBinding("http2", kExports);

}  // namespace
}  // namespace gyre::bindings
