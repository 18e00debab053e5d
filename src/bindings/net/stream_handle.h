#pragma once

#include <memory>

#include "io/stream.h"
#include "runtime/realm.h"

namespace gyre::bindings {

// What lib/native/stream.d.ts calls StreamEvent.
enum class StreamEvent { kData, kEnd, kReadError, kDrain, kDescriptor, kConnect };

class StreamHandle;

// Native code that speaks over a stream, such as HTTP. While it is attached it gets the stream's
// events, and passes on to JavaScript those that it does not override.
class Protocol : public io::Stream::Listener {
 public:
  explicit Protocol(StreamHandle& handle) : handle_(handle) {}
  virtual ~Protocol() = default;

  void on_data(Bytes bytes) override;
  void on_end() override;
  void on_read_error(int status) override;
  void on_drain(int status) override;
  void on_descriptor(Fd descriptor) override;
  void on_connect(int status) override;

 protected:
  StreamHandle& handle_;
};

// JavaScript's hold on an io::Stream: a socket, pipe or terminal, with or without TLS.
class StreamHandle final : public runtime::Resource {
 public:
  StreamHandle(runtime::Realm& realm, std::unique_ptr<io::Stream> stream);

  runtime::Realm& realm() const { return realm_; }
  io::Stream& stream() const { return *stream_; }
  // Puts a filter, such as TLS, on top: `wrap` takes the stream and returns the new one.
  void wrap_stream(auto wrap) {
    stream_ = wrap(std::move(stream_));
    attach(std::move(protocol_));
  }

  // Replaces the protocol; null hands the bytes back to JavaScript.
  void attach(std::unique_ptr<Protocol> protocol);
  Protocol* protocol() const { return protocol_.get(); }

  void listen(runtime::Callback listener) { listener_ = std::move(listener); }
  bool has_listener() const { return static_cast<bool>(listener_); }
  void set_referenced(bool referenced) override { stream_->set_referenced(referenced); }
  std::string_view kind() const override;

  // Turns the status of a write into what JavaScript is told: a negative errno, 0 if all is sent,
  // or else a positive count of queued bytes, and then a kDrain event follows.
  double report_write(int status);

 private:
  friend Protocol;

  runtime::Realm& realm_;
  runtime::Callback listener_;
  std::unique_ptr<io::Stream> stream_;
  Protocol plain_{*this};
  std::unique_ptr<Protocol> protocol_;  // Last: it may use the stream while it is destroyed.
};

}  // namespace gyre::bindings
