#pragma once

#include <nghttp2/nghttp2.h>

#include <unordered_map>

#include "base/c_pointer.h"
#include "http/h2/events.h"
#include "http/h2/floods.h"
#include "http/h2/message.h"

namespace gyre::http::h2 {

enum class Padding { kNone, kAligned, kMax, kLast = kMax };

struct Options {
  bool is_server = false;
  bool strict_whitespace = true;
  Padding padding = Padding::kNone;
  uint64_t max_memory = 10'000'000;
  uint32_t max_header_pairs = 128;
  uint32_t max_invalid_frames = 1000;
  uint32_t max_rejected_streams = 100;
  uint32_t max_settings = 32;
  uint32_t max_reserved_streams = 200;
  uint32_t max_deflate_table_size = 4096;
  uint32_t max_send_header_block = 65536;
  uint32_t peer_max_streams = 100;
  uint32_t reset_burst = 1000;
  uint32_t reset_rate = 33;
};

struct Traffic {
  uint64_t frames_received = 0;
  uint64_t frames_sent = 0;
  uint64_t bytes_received = 0;
  uint64_t bytes_sent = 0;
};

// One HTTP/2 connection: bytes in, events and bytes out. Events are queued and not called back, so
// whoever handles them is never inside nghttp2. The session may thus be ahead of its user, and a
// call that names a stream which has closed meanwhile does nothing.
//
// `fields` is "NAME\nVALUE\n" for each field, with "\r" before a name that must never be indexed.
// A call that returns int gives one of nghttp2's negative codes if it fails.
class Session {
 public:
  explicit Session(const Options& options);
  Session(const Session&) = delete;

  void receive(Bytes bytes, Clock::time_point now = Clock::now());
  // Appends frames until there are none or `out` has grown past `limit`.
  void produce(ByteBuffer& out, size_t limit);
  bool wants_to_send() const;
  Events& events() { return events_; }
  // For when the connection has not taken all of the last produce(): holds back the events that
  // would tell the user that those bytes are sent, until release_write_events().
  void hold_write_events();
  void release_write_events();

  // These two return the new stream.
  int request(std::string_view fields, bool end);
  int promise(StreamId parent, std::string_view fields);
  // With `end`, kEndWritten follows.
  int respond(StreamId id, std::string_view fields, bool end);
  int inform(StreamId id, std::string_view fields);
  // One at a time: kWritten or kClosed follows.
  void write(StreamId id, SharedBytes data);
  // Ends the body after the write under way. With `trailers`, kWantTrailers follows. Returns
  // whether the end needs a frame of its own, and so kEndWritten follows.
  bool finish(StreamId id, bool trailers);
  int send_trailers(StreamId id, std::string_view fields);
  // Lets out what flow control allows first, since nghttp2 would drop it. With NO_ERROR it also
  // waits for an END_STREAM that is all that is left to send. A response that it cuts short gets
  // CANCEL instead, since some clients take NO_ERROR for the end of the body.
  void reset(StreamId id, uint32_t code);
  // Lets the peer send that much more.
  void consume(StreamId id, size_t size);

  int send_settings(Bytes packed);
  int ping(Bytes payload);
  int goaway(uint32_t code, StreamId last, Bytes data);
  // The first GOAWAY of RFC 9113's two (6.8), after which the peer's streams are still taken.
  int announce_shutdown();
  int altsvc(StreamId id, Bytes origin, Bytes value);
  int origins(std::string_view lines);

  // Body bytes that wait, for one stream or, with 0, for all.
  size_t unsent(StreamId id) const;
  const Traffic& traffic() const { return traffic_; }
  nghttp2_session* raw() const { return session_.get(); }

 private:
  friend struct Callbacks;

  struct Stream {
    IncomingMessage incoming = IncomingMessage::request();
    SharedBytes unsent;
    Clock::time_point opened;
    size_t header_bytes = 0;
    uint32_t fault = NGHTTP2_NO_ERROR;  // Why we are resetting it, if the peer is to blame.
    bool announced = false;             // The user knows of it.
    bool answered = false;              // A server has sent headers on it.
    bool peer_ended = false;
    bool has_body = false;
    bool ending = false;
    bool ends_apart = false;  // No kWritten tells that its END_STREAM has been sent.
    bool wants_trailers = false;
    bool resets_at_end = false;
  };

  // The header block being received. Blocks never interleave.
  struct Block {
    FieldChecker checker;
    ByteBuffer fields;
    ByteBuffer sensitive_names;
    uint32_t sensitive_count = 0;
    uint32_t count = 0;
    size_t size = 0;  // As SETTINGS_MAX_HEADER_LIST_SIZE counts it.
  };

  Stream& open(StreamId id, IncomingMessage incoming);
  Stream* find(StreamId id);
  bool has_room() const;
  std::span<const nghttp2_nv> split(std::string_view fields);
  void send_queued(size_t limit);
  void submit_reset(StreamId id, uint32_t code);
  void fail(int reason);

  Options options_;
  Events events_;
  Events held_events_;
  std::unordered_map<StreamId, Stream> streams_;
  std::vector<std::pair<StreamId, uint32_t>> resets_;
  std::vector<nghttp2_nv> split_fields_;
  Block block_;
  Traffic traffic_;
  FieldChecker::Rules rules_;
  FrameSplitter splitter_;
  IgnoredFrames ignored_frames_;
  RapidResets rapid_resets_;
  Clock::time_point now_;      // Of the last receive().
  ByteBuffer* out_ = nullptr;  // During produce().
  size_t unsent_ = 0;
  // Of received headers, which a few compressed bytes can make large. Those of a closed stream
  // count until the next receive(), since they may still be in the queue of events.
  size_t header_bytes_ = 0;
  size_t closed_header_bytes_ = 0;
  uint64_t invalid_frames_ = 0;
  uint64_t rejected_streams_ = 0;
  uint32_t own_goaways_ = 0;  // Queued by goaway(); any other is nghttp2 giving up on the peer.
  bool frame_had_effect_ = false;
  bool refuses_streams_ = false;
  bool failed_ = false;
  CPointer<nghttp2_session, nghttp2_session_del> session_;
};

}  // namespace gyre::http::h2
