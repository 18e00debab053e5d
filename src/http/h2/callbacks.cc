// What nghttp2 reports, turned into events and checked against the limits.

#include "http/h2/callbacks.h"

#include <array>
#include <bit>

namespace gyre::http::h2 {
namespace {

constexpr size_t kFieldOverhead = 32;  // RFC 9113, section 6.5.2.

Session& session_of(void* user) { return *static_cast<Session*>(user); }

StreamId subject_of(const nghttp2_frame& frame) {
  return frame.hd.type == NGHTTP2_PUSH_PROMISE ? frame.push_promise.promised_stream_id
                                               : frame.hd.stream_id;
}

bool ends_stream(const nghttp2_frame& frame) {
  return (frame.hd.type == NGHTTP2_DATA || frame.hd.type == NGHTTP2_HEADERS) &&
         (frame.hd.flags & NGHTTP2_FLAG_END_STREAM);
}

void append_line(ByteBuffer& to, Bytes line) {
  to.append(line);
  to.append("\n");
}

ByteBuffer pack(const nghttp2_settings& settings) {
  ByteBuffer packed;
  for (const nghttp2_settings_entry& entry : std::span(settings.iv, settings.niv)) {
    const uint16_t id = std::byteswap(static_cast<uint16_t>(entry.settings_id));
    const uint32_t value = std::byteswap(entry.value);
    static_assert(std::endian::native == std::endian::little);
    packed.append(std::bit_cast<std::array<uint8_t, 2>>(id));
    packed.append(std::bit_cast<std::array<uint8_t, 4>>(value));
  }
  return packed;
}

Event extension_event(const nghttp2_frame& frame) {
  Event event{EventType::kOrigin, frame.hd.stream_id};
  if (frame.hd.type == NGHTTP2_ALTSVC) {
    const auto& altsvc = *static_cast<const nghttp2_ext_altsvc*>(frame.ext.payload);
    event.type = EventType::kAltSvc;
    event.code = altsvc.origin_len;
    event.payload.append(Bytes(altsvc.origin, altsvc.origin_len));
    event.payload.append(Bytes(altsvc.field_value, altsvc.field_value_len));
    return event;
  }
  const auto& list = *static_cast<const nghttp2_ext_origin*>(frame.ext.payload);
  for (const nghttp2_origin_entry& entry : std::span(list.ov, list.nov)) {
    const Bytes origin(entry.origin, entry.origin_len);
    if (!as_text(origin).contains('\n')) append_line(event.payload, origin);
  }
  return event;
}

}  // namespace

struct Callbacks {
  // nghttp2 skips the rest of the header block, and the session goes on.
  static constexpr int kSkipBlock = NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;

  static int count_invalid(Session& self) {
    if (self.invalid_frames_++ <= self.options_.max_invalid_frames) return 0;
    self.fail(kTooManyInvalidFrames);
    return NGHTTP2_ERR_CALLBACK_FAILURE;
  }

  // Resets a stream for what the peer sent on it. The user hears no more of it until it closes.
  static void reset_for_fault(Session& self, StreamId id, uint32_t code) {
    if (Session::Stream* stream = self.find(id)) stream->fault = code;
    nghttp2_submit_rst_stream(self.raw(), 0, id, code);
  }

  // A peer could have us reset the streams that it opens, to get round the limit on its own resets
  // (CVE-2025-8671), so those are counted.
  static int reject(Session& self, StreamId id, uint32_t code = NGHTTP2_PROTOCOL_ERROR) {
    reset_for_fault(self, id, code);
    const bool is_own_request = !self.options_.is_server && id % 2 == 1;
    return is_own_request ? 0 : count_invalid(self);
  }

  static int reject_block(Session& self, StreamId id, uint32_t code) {
    return reject(self, id, code) == 0 ? kSkipBlock : NGHTTP2_ERR_CALLBACK_FAILURE;
  }

  // For a header block that passes a limit.
  static int refuse(Session& self, StreamId id) {
    if (const Session::Stream* stream = self.find(id); stream && stream->announced) {
      return reject_block(self, id, NGHTTP2_ENHANCE_YOUR_CALM);
    }
    if (++self.rejected_streams_ > self.options_.max_rejected_streams) {
      return NGHTTP2_ERR_CALLBACK_FAILURE;
    }
    reset_for_fault(self, id, NGHTTP2_ENHANCE_YOUR_CALM);
    return kSkipBlock;
  }

  static Session::Stream* find_sound(Session& self, StreamId id) {
    Session::Stream* stream = self.find(id);
    return stream && stream->fault == NGHTTP2_NO_ERROR ? stream : nullptr;
  }

  static int on_begin_headers(nghttp2_session*, const nghttp2_frame* frame, void* user) {
    Session& self = session_of(user);
    const StreamId id = subject_of(*frame);
    const Session::Stream* stream = self.find(id);
    if (!stream) {
      stream = &self.open(
          id, self.options_.is_server ? IncomingMessage::request() : IncomingMessage::promise());
      if (self.refuses_streams_) return reject_block(self, id, NGHTTP2_REFUSED_STREAM);
      if (!self.has_room()) return refuse(self, id);
    }
    self.block_ = {.checker = stream->incoming.begin_block(self.rules_)};
    self.block_.fields.reserve(256);
    return 0;
  }

  static int on_header(nghttp2_session* raw, const nghttp2_frame* frame, const uint8_t* name,
                       size_t name_size, const uint8_t* value, size_t value_size, uint8_t flags,
                       void* user) {
    Session& self = session_of(user);
    Session::Block& block = self.block_;
    block.size += name_size + value_size + kFieldOverhead;
    if (++block.count > self.options_.max_header_pairs ||
        self.header_bytes_ + block.size > self.options_.max_memory ||
        block.size >
            nghttp2_session_get_local_settings(raw, NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE)) {
      return refuse(self, subject_of(*frame));
    }
    switch (block.checker.add(as_text({name, name_size}), as_text({value, value_size}))) {
      case FieldChecker::Verdict::kMalformed:
        return reject_block(self, subject_of(*frame), NGHTTP2_PROTOCOL_ERROR);
      case FieldChecker::Verdict::kDrop:
        return 0;
      case FieldChecker::Verdict::kKeep:  // So neither holds a newline.
        break;
    }
    append_line(block.fields, {name, name_size});
    append_line(block.fields, {value, value_size});
    if (flags & NGHTTP2_NV_FLAG_NO_INDEX) {
      append_line(block.sensitive_names, {name, name_size});
      block.sensitive_count++;
    }
    return 0;
  }

  static int end_block(Session& self, const nghttp2_frame& frame) {
    const StreamId id = subject_of(frame);
    Session::Stream* stream = find_sound(self, id);
    if (!stream) return 0;
    Session::Block& block = self.block_;
    stream->peer_ended = ends_stream(frame);
    if (!stream->incoming.accept_block(block.checker, ends_stream(frame))) return reject(self, id);
    if (!std::exchange(stream->announced, true)) self.rejected_streams_ = 0;
    if (block.checker.kind() == BlockKind::kResponse) on_answer(self);
    stream->header_bytes += block.fields.size();
    self.header_bytes_ += block.fields.size();
    block.fields.append(block.sensitive_names.bytes());
    self.events_.emplace_back(
        id == frame.hd.stream_id ? EventType::kHeaders : EventType::kPushPromise, id,
        frame.hd.flags, block.sensitive_count, std::move(block.fields));
    return 0;
  }

  static int end_data(Session& self, const nghttp2_frame& frame) {
    const StreamId id = frame.hd.stream_id;
    Session::Stream* stream = find_sound(self, id);
    if (!stream) return 0;
    if (!ends_stream(frame)) {
      if (!stream->incoming.accept_data(0)) return reject(self, id);
      return frame.hd.length == frame.data.padlen ? count_invalid(self) : 0;
    }
    stream->peer_ended = true;
    if (!stream->incoming.accept_end()) return reject(self, id);
    self.events_.emplace_back(EventType::kEnd, id);
    return 0;
  }

  static void on_reset(Session& self, StreamId id) {
    const Session::Stream* stream = self.find(id);
    self.frame_had_effect_ = stream != nullptr;
    if (!stream || !self.options_.is_server || id % 2 == 0 || stream->answered) return;
    if (self.rapid_resets_.tolerate(stream->opened, self.now_)) return;
    if (!std::exchange(self.refuses_streams_, true)) {
      self.events_.emplace_back(EventType::kTooManyResets);
    }
  }

  // Each answer makes up for one fault, so that a long session's few never add up to a flood.
  static void on_answer(Session& self) {
    self.rapid_resets_.on_answer();
    if (self.invalid_frames_ > 0) self.invalid_frames_--;
  }

  static int on_frame(nghttp2_session*, const nghttp2_frame* frame, void* user) {
    Session& self = session_of(user);
    Events& events = self.events_;
    const nghttp2_frame_hd& head = frame->hd;
    self.traffic_.frames_received++;
    self.frame_had_effect_ = head.type != NGHTTP2_PRIORITY;
    switch (head.type) {
      case NGHTTP2_DATA:
        return end_data(self, *frame);
      case NGHTTP2_HEADERS:
      case NGHTTP2_PUSH_PROMISE:
        return end_block(self, *frame);
      case NGHTTP2_RST_STREAM:
        on_reset(self, head.stream_id);
        break;
      case NGHTTP2_SETTINGS:
        events.emplace_back(EventType::kSettings, 0, head.flags, 0, pack(frame->settings));
        break;
      case NGHTTP2_PING:
        events.emplace_back(EventType::kPing, 0, head.flags, 0,
                            ByteBuffer(Bytes(frame->ping.opaque_data)));
        break;
      case NGHTTP2_GOAWAY: {
        const nghttp2_goaway& goaway = frame->goaway;
        events.emplace_back(EventType::kGoaway, 0, goaway.error_code, goaway.last_stream_id,
                            ByteBuffer(Bytes(goaway.opaque_data, goaway.opaque_data_len)));
        break;
      }
      case NGHTTP2_ALTSVC:
      case NGHTTP2_ORIGIN:
        events.push_back(extension_event(*frame));
        break;
      default:
        break;
    }
    return 0;
  }

  static int on_data(nghttp2_session* raw, uint8_t, StreamId id, const uint8_t* data, size_t size,
                     void* user) {
    // Only the stream's window holds the peer back, so that one slow reader stalls no other.
    nghttp2_session_consume_connection(raw, size);
    Session& self = session_of(user);
    Session::Stream* stream = find_sound(self, id);
    if (!stream) return 0;
    if (!stream->incoming.accept_data(size)) return reject(self, id);
    self.events_.emplace_back(EventType::kData, id, 0, 0, ByteBuffer(Bytes(data, size)));
    return 0;
  }

  static int on_close(nghttp2_session* raw, StreamId id, uint32_t code, void* user) {
    Session& self = session_of(user);
    const auto node = self.streams_.extract(id);
    if (!node) return 0;
    const Session::Stream& stream = node.mapped();
    self.unsent_ -= stream.unsent.bytes.size();
    self.closed_header_bytes_ += stream.header_bytes;
    if (!stream.peer_ended) {
      self.ignored_frames_.expect_late_data(
          std::max<int64_t>(nghttp2_session_get_stream_effective_local_window_size(raw, id),
                            NGHTTP2_INITIAL_WINDOW_SIZE));
    }
    // The frame at fault may have closed the stream before our reset could.
    if (stream.fault != NGHTTP2_NO_ERROR) code = stream.fault;
    if (!stream.announced) return 0;
    // A request that ends after its response must not close the stream before that has been sent.
    const bool waits = code == NGHTTP2_NO_ERROR && self.options_.is_server &&
                       std::ranges::contains(self.held_events_, id, &Event::stream);
    (waits ? self.held_events_ : self.events_).emplace_back(EventType::kClosed, id, code);
    return 0;
  }

  static int on_sent(nghttp2_session*, const nghttp2_frame* frame, void* user) {
    Session& self = session_of(user);
    const StreamId id = frame->hd.stream_id;
    self.traffic_.frames_sent++;
    self.ignored_frames_.on_useful_frame();
    if (frame->hd.type == NGHTTP2_HEADERS && self.options_.is_server) {
      Session::Stream* stream = self.find(id);
      if (stream && !std::exchange(stream->answered, true)) on_answer(self);
    }
    if (frame->hd.type == NGHTTP2_GOAWAY) {
      if (self.own_goaways_ > 0) {
        self.own_goaways_--;
      } else {
        self.fail(NGHTTP2_ERR_PROTO);
      }
    } else if (ends_stream(*frame)) {
      on_end_sent(self, id);
    }
    return 0;
  }

  static void on_end_sent(Session& self, StreamId id) {
    const Session::Stream* stream = self.find(id);
    if (!stream) return;
    if (stream->ends_apart) self.events_.emplace_back(EventType::kEndWritten, id);
    if (nghttp2_session_get_stream_remote_close(self.raw(), id) != 0) return;
    if (stream->resets_at_end) {
      self.reset(id, NGHTTP2_NO_ERROR);
    } else if (self.options_.is_server) {
      self.events_.emplace_back(EventType::kAnsweredEarly, id);
    }
  }

  static int on_not_sent(nghttp2_session* raw, const nghttp2_frame* frame, int error, void* user) {
    const StreamId id = subject_of(*frame);
    if (error == NGHTTP2_ERR_FRAME_SIZE_ERROR) {
      session_of(user).events_.emplace_back(EventType::kFrameError, id, NGHTTP2_FRAME_SIZE_ERROR,
                                            frame->hd.type);
    }
    // A promise that was never made has no stream for nghttp2 to close.
    if (frame->hd.type == NGHTTP2_PUSH_PROMISE) on_close(raw, id, NGHTTP2_CANCEL, user);
    return 0;
  }

  static nghttp2_ssize choose_padding(nghttp2_session*, const nghttp2_frame* frame, size_t most,
                                      void* user) {
    const size_t length = frame->hd.length;
    switch (session_of(user).options_.padding) {
      case Padding::kAligned:
        return std::min((length + kFrameHeadSize + 7) / 8 * 8 - kFrameHeadSize, most);
      case Padding::kMax:
        return most;
      default:
        return length;
    }
  }

  static nghttp2_ssize measure_body(nghttp2_session*, StreamId id, uint8_t*, size_t most,
                                    uint32_t* flags, nghttp2_data_source*, void* user) {
    Session& self = session_of(user);
    const Session::Stream* stream = self.find(id);
    if (!stream) return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    const size_t left = stream->unsent.bytes.size();
    if (left == 0 && !stream->ending) return NGHTTP2_ERR_DEFERRED;
    if (left > 0) *flags |= NGHTTP2_DATA_FLAG_NO_COPY;
    if (left > most || !stream->ending) return std::min(left, most);
    *flags |= NGHTTP2_DATA_FLAG_EOF;
    if (stream->wants_trailers) {
      *flags |= NGHTTP2_DATA_FLAG_NO_END_STREAM;
      self.events_.emplace_back(EventType::kWantTrailers, id);
    }
    return left;
  }

  static int send_body(nghttp2_session*, nghttp2_frame* frame, const uint8_t* head, size_t size,
                       nghttp2_data_source*, void* user) {
    static constexpr std::array<uint8_t, 256> kZeros{};
    Session& self = session_of(user);
    Session::Stream* stream = self.find(frame->hd.stream_id);
    if (!stream) return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    Bytes& unsent = stream->unsent.bytes;
    const bool padded = frame->data.padlen > 0;
    const uint8_t padding = frame->data.padlen - 1;
    self.out_->append(Bytes(head, kFrameHeadSize));
    if (padded) self.out_->append(Bytes(&padding, 1));
    self.out_->append(unsent.first(size));
    if (padded) self.out_->append(Bytes(kZeros).first(padding));
    unsent = unsent.subspan(size);
    self.unsent_ -= size;
    if (unsent.empty()) {
      stream->unsent = {};
      self.events_.emplace_back(EventType::kWritten, frame->hd.stream_id);
    }
    // So that produce() can stop at its limit.
    return NGHTTP2_ERR_PAUSE;
  }
};

const nghttp2_session_callbacks* session_callbacks() {
  static const nghttp2_session_callbacks* const callbacks = [] {
    nghttp2_session_callbacks* all = nullptr;
    GYRE_CHECK(nghttp2_session_callbacks_new(&all) == 0);
    nghttp2_session_callbacks_set_on_begin_headers_callback(all, Callbacks::on_begin_headers);
    nghttp2_session_callbacks_set_on_header_callback(all, Callbacks::on_header);
    nghttp2_session_callbacks_set_on_frame_recv_callback(all, Callbacks::on_frame);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(all, Callbacks::on_data);
    nghttp2_session_callbacks_set_on_stream_close_callback(all, Callbacks::on_close);
    nghttp2_session_callbacks_set_on_frame_send_callback(all, Callbacks::on_sent);
    nghttp2_session_callbacks_set_on_frame_not_send_callback(all, Callbacks::on_not_sent);
    nghttp2_session_callbacks_set_select_padding_callback2(all, Callbacks::choose_padding);
    nghttp2_session_callbacks_set_send_data_callback(all, Callbacks::send_body);
    nghttp2_session_callbacks_set_on_invalid_frame_recv_callback(
        all, [](nghttp2_session*, const nghttp2_frame*, int, void* user) {
          return Callbacks::count_invalid(session_of(user));
        });
    return all;
  }();
  return callbacks;
}

const nghttp2_data_provider2* body_provider() {
  static constexpr nghttp2_data_provider2 kProvider{.read_callback = Callbacks::measure_body};
  return &kProvider;
}

}  // namespace gyre::http::h2
