#include "http/h2/session.h"

#include "http/h2/callbacks.h"

namespace gyre::http::h2 {
namespace {

// What an open stream is charged against the session's memory.
constexpr size_t kStreamCost = 512;
constexpr size_t kSettingSize = 6;
constexpr size_t kPingSize = 8;
constexpr uint64_t kNoLimit = INT64_MAX;

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

// nghttp2 only copies from these, but its structs are not const.
uint8_t* data_of(std::string_view text) { return const_cast<uint8_t*>(as_bytes(text).data()); }

uint32_t big_endian(Bytes bytes) {
  uint32_t value = 0;
  for (const uint8_t byte : bytes) value = value << 8 | byte;
  return value;
}

Method method_of(std::span<const nghttp2_nv> fields) {
  for (const nghttp2_nv& field : fields) {
    if (as_text({field.name, field.namelen}) == ":method") {
      return method_named(as_text({field.value, field.valuelen}));
    }
  }
  return Method::kOther;
}

}  // namespace

Session::Session(const Options& options)
    : options_(options),
      rules_{.strict_whitespace = options.strict_whitespace},
      splitter_(options.is_server ? NGHTTP2_CLIENT_MAGIC_LEN : 0),
      rapid_resets_(options.reset_burst, options.reset_rate) {
  nghttp2_option* option = nullptr;
  GYRE_CHECK(nghttp2_option_new(&option) == 0);
  const CPointer<nghttp2_option, nghttp2_option_del> owner(option);
  nghttp2_option_set_no_auto_window_update(option, 1);
  // message.h and floods.h take the place of these three.
  nghttp2_option_set_no_http_messaging(option, 1);
  nghttp2_option_set_stream_reset_rate_limit(option, kNoLimit, 1);
  nghttp2_option_set_glitch_rate_limit(option, kNoLimit, 1);
  nghttp2_option_set_max_settings(option, options.max_settings);
  nghttp2_option_set_max_reserved_remote_streams(option, options.max_reserved_streams);
  nghttp2_option_set_max_deflate_dynamic_table_size(option, options.max_deflate_table_size);
  nghttp2_option_set_max_send_header_block_length(option, options.max_send_header_block);
  nghttp2_option_set_peer_max_concurrent_streams(option, options.peer_max_streams);
  if (!options.is_server) {
    nghttp2_option_set_builtin_recv_extension_type(option, NGHTTP2_ALTSVC);
    nghttp2_option_set_builtin_recv_extension_type(option, NGHTTP2_ORIGIN);
  }
  const auto create = options.is_server ? nghttp2_session_server_new2 : nghttp2_session_client_new2;
  GYRE_CHECK(create(std::out_ptr(session_), session_callbacks(), this, option) == 0);
}

void Session::receive(Bytes bytes, Clock::time_point now) {
  now_ = now;
  header_bytes_ -= std::exchange(closed_header_bytes_, 0);
  traffic_.bytes_received += bytes.size();
  while (!bytes.empty() && !failed_) {
    const auto [piece, frame] = splitter_.take(bytes);
    const nghttp2_ssize result = nghttp2_session_mem_recv2(raw(), piece.data(), piece.size());
    if (result < 0) return fail(static_cast<int>(result));
    if (!frame) return;
    if (std::exchange(frame_had_effect_, false)) {
      ignored_frames_.on_useful_frame();
    } else if (!ignored_frames_.tolerate(*frame)) {
      fail(NGHTTP2_ERR_FLOODED);
    }
  }
}

void Session::produce(ByteBuffer& out, size_t limit) {
  const size_t before = out.size();
  out_ = &out;
  send_queued(limit);
  if (!resets_.empty()) {
    for (const auto [id, code] : std::exchange(resets_, {})) submit_reset(id, code);
    send_queued(limit);
  }
  out_ = nullptr;
  traffic_.bytes_sent += out.size() - before;
}

void Session::hold_write_events() {
  const auto held = std::ranges::stable_partition(events_, [](const Event& event) {
    return event.type != EventType::kWritten && event.type != EventType::kEndWritten &&
           event.type != EventType::kAnsweredEarly && event.type != EventType::kClosed;
  });
  std::ranges::move(held, std::back_inserter(held_events_));
  events_.erase(held.begin(), held.end());
}

void Session::release_write_events() {
  std::ranges::move(held_events_, std::back_inserter(events_));
  held_events_.clear();
}

void Session::send_queued(size_t limit) {
  while (out_->size() < limit) {
    const size_t before = out_->size();
    const uint8_t* data = nullptr;
    const nghttp2_ssize size = nghttp2_session_mem_send2(raw(), &data);
    if (size < 0) return fail(static_cast<int>(size));
    out_->append(Bytes(data, size));
    if (out_->size() == before) return;
  }
}

void Session::submit_reset(StreamId id, uint32_t code) {
  Stream* stream = find(id);
  if (!stream) return;
  const bool lacks_end = code == NGHTTP2_NO_ERROR && stream->has_body &&
                         nghttp2_session_get_stream_local_close(raw(), id) == 0;
  // Even an empty DATA frame waits for the window, and for its turn.
  stream->resets_at_end =
      lacks_end && stream->ending && !stream->wants_trailers && stream->unsent.bytes.empty();
  if (stream->resets_at_end) return;
  if (lacks_end && options_.is_server) code = NGHTTP2_CANCEL;
  nghttp2_submit_rst_stream(raw(), 0, id, code);
}

bool Session::wants_to_send() const {
  return !resets_.empty() || nghttp2_session_want_write(raw());
}

int Session::request(std::string_view fields, bool end) {
  const auto list = split(fields);
  const StreamId id = nghttp2_submit_request2(raw(), nullptr, list.data(), list.size(),
                                              end ? nullptr : body_provider(), nullptr);
  if (id < 0) return id;
  Stream& stream = open(id, IncomingMessage::response_to(method_of(list)));
  stream.announced = true;
  stream.has_body = !end;
  return id;
}

int Session::promise(StreamId parent, std::string_view fields) {
  if (!find(parent)) return NGHTTP2_ERR_STREAM_CLOSED;
  const auto list = split(fields);
  const StreamId id =
      nghttp2_submit_push_promise(raw(), 0, parent, list.data(), list.size(), nullptr);
  if (id > 0) open(id, IncomingMessage::request()).announced = true;
  return id;
}

int Session::respond(StreamId id, std::string_view fields, bool end) {
  Stream* stream = find(id);
  if (!stream) return 0;
  stream->has_body = !end;
  stream->ends_apart = end;
  const auto list = split(fields);
  return nghttp2_submit_response2(raw(), id, list.data(), list.size(),
                                  end ? nullptr : body_provider());
}

int Session::inform(StreamId id, std::string_view fields) {
  if (!find(id)) return 0;
  const auto list = split(fields);
  return nghttp2_submit_headers(raw(), 0, id, nullptr, list.data(), list.size(), nullptr);
}

void Session::write(StreamId id, SharedBytes data) {
  Stream* stream = find(id);
  if (!stream || !stream->unsent.bytes.empty()) return;
  if (data.bytes.empty()) {
    events_.emplace_back(EventType::kWritten, id);
    return;
  }
  unsent_ += data.bytes.size();
  stream->unsent = std::move(data);
  nghttp2_session_resume_data(raw(), id);
}

bool Session::finish(StreamId id, bool trailers) {
  Stream* stream = find(id);
  if (!stream) return false;
  stream->ending = true;
  stream->ends_apart = stream->has_body && stream->unsent.bytes.empty() && !trailers;
  stream->wants_trailers = trailers;
  nghttp2_session_resume_data(raw(), id);
  return stream->ends_apart;
}

int Session::send_trailers(StreamId id, std::string_view fields) {
  Stream* stream = find(id);
  if (!stream) return 0;
  const auto list = split(fields);
  if (!list.empty()) return nghttp2_submit_trailer(raw(), id, list.data(), list.size());
  // Some browsers choke on an empty header block, so an empty DATA frame ends the stream.
  stream->wants_trailers = false;
  return nghttp2_submit_data2(raw(), NGHTTP2_FLAG_END_STREAM, id, body_provider());
}

void Session::reset(StreamId id, uint32_t code) { resets_.emplace_back(id, code); }

void Session::consume(StreamId id, size_t size) { nghttp2_session_consume_stream(raw(), id, size); }

int Session::send_settings(Bytes packed) {
  std::vector<nghttp2_settings_entry> entries;
  for (; packed.size() >= kSettingSize; packed = packed.subspan(kSettingSize)) {
    entries.emplace_back(big_endian(packed.first(2)), big_endian(packed.subspan(2, 4)));
  }
  const int status = nghttp2_submit_settings(raw(), 0, entries.data(), entries.size());
  for (const auto [id, value] : entries) {
    // The peer may use it before it acknowledges it.
    if (status == 0 && id == NGHTTP2_SETTINGS_ENABLE_CONNECT_PROTOCOL) {
      rules_.extended_connect = value == 1;
    }
  }
  return status;
}

int Session::ping(Bytes payload) {
  if (payload.size() != kPingSize) return NGHTTP2_ERR_INVALID_ARGUMENT;
  return nghttp2_submit_ping(raw(), 0, payload.data());
}

int Session::goaway(uint32_t code, StreamId last, Bytes data) {
  if (last <= 0) last = nghttp2_session_get_last_proc_stream_id(raw());
  const int status = nghttp2_submit_goaway(raw(), 0, last, code, data.data(), data.size());
  if (status == 0) own_goaways_++;
  return status;
}

int Session::announce_shutdown() {
  const int status = nghttp2_submit_shutdown_notice(raw());
  if (status == 0) own_goaways_++;
  return status;
}

int Session::altsvc(StreamId id, Bytes origin, Bytes value) {
  return nghttp2_submit_altsvc(raw(), 0, id, origin.data(), origin.size(), value.data(),
                               value.size());
}

int Session::origins(std::string_view lines) {
  std::vector<nghttp2_origin_entry> entries;
  while (!lines.empty()) {
    const std::string_view origin = take_line(lines);
    entries.emplace_back(data_of(origin), origin.size());
  }
  return nghttp2_submit_origin(raw(), 0, entries.data(), entries.size());
}

size_t Session::unsent(StreamId id) const {
  if (id == 0) return unsent_;
  const auto found = streams_.find(id);
  return found == streams_.end() ? 0 : found->second.unsent.bytes.size();
}

Session::Stream& Session::open(StreamId id, IncomingMessage incoming) {
  ignored_frames_.on_stream_opened();
  return streams_[id] = {.incoming = incoming, .opened = now_};
}

Session::Stream* Session::find(StreamId id) {
  const auto found = streams_.find(id);
  return found == streams_.end() ? nullptr : &found->second;
}

bool Session::has_room() const {
  return unsent_ + header_bytes_ + streams_.size() * kStreamCost <= options_.max_memory;
}

std::span<const nghttp2_nv> Session::split(std::string_view fields) {
  split_fields_.clear();
  while (!fields.empty()) {
    const bool sensitive = fields.starts_with('\r');
    const std::string_view name = take_line(fields).substr(sensitive ? 1 : 0);
    const std::string_view value = take_line(fields);
    split_fields_.emplace_back(data_of(name), data_of(value), name.size(), value.size(),
                               sensitive ? NGHTTP2_NV_FLAG_NO_INDEX : NGHTTP2_NV_FLAG_NONE);
  }
  return split_fields_;
}

void Session::fail(int reason) {
  if (!std::exchange(failed_, true)) events_.emplace_back(EventType::kFault, 0, 0, reason);
}

}  // namespace gyre::http::h2
