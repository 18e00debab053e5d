#pragma once

#include <memory>

#include "io/stream.h"
#include "runtime/realm.h"

namespace gyre::connection {

enum class StreamEvent {
  // The value is an ArrayBuffer.
  kData,
  // The peer has finished writing. Reading has stopped.
  kEnd,
  // The value is a negative errno. Reading has stopped.
  kReadError,
  // Follows a positive WriteStatus. The value is 0 if all is sent, or else a negative errno.
  kDrain,
  // The value is a descriptor, which the listener now owns. It comes before its data.
  kDescriptor,
  // Follows connect() of native/socket. The value is 0 or a negative errno.
  kConnect,
};
using StreamCallback = runtime::CallbackOf<StreamEvent, std::variant<Bytes, int>>;

class Connection;

// Native code that speaks over a connection, such as HTTP. While it is attached it gets the
// stream's events, and passes on to JavaScript those that it does not override. It only borrows the
// connection: whichever of the two ends first detaches it.
class Protocol : public io::Stream::Listener {
 public:
  Protocol() = default;
  Protocol(const Protocol&) = delete;
  virtual ~Protocol();

  // Takes the place of any other protocol.
  void attach(Connection& connection);
  // Hands the bytes back to JavaScript.
  void detach();
  // Null unless it is attached.
  Connection* connection() const { return connection_; }

  void on_data(Bytes bytes) override;
  void on_end() override;
  void on_read_error(int status) override;
  void on_drain(int status) override;
  void on_descriptor(Fd descriptor) override;
  void on_connect(int status) override;

 protected:
  // The stream is still there during this call, and may not be afterwards.
  virtual void on_detached() {}

 private:
  friend Connection;
  Connection* connection_ = nullptr;
};

// The one owner of a socket, pipe or terminal, and of any filter such as TLS on it. Closing it ends
// them all. JavaScript knows it by its id.
class Connection final : public runtime::Resource {
 public:
  Connection(runtime::Realm& realm, std::unique_ptr<io::Stream> stream);
  ~Connection() override;

  // For a socket that was accepted here, or whose connect() has begun.
  static std::unique_ptr<Connection> of_socket(runtime::Realm& realm, Fd socket);
  // Before the realm ends: gives the kernel what it will take of every connection's queue.
  static void send_all_queued(runtime::Realm& realm);

  runtime::Realm& realm() const { return realm_; }
  io::Stream& stream() const { return *stream_; }
  // Puts a filter on top: `wrap` takes the stream and returns the new one.
  void wrap_stream(auto wrap) {
    stream_ = wrap(std::move(stream_));
    stream_->set_listener(protocol_);
  }

  void listen(StreamCallback listener) { listener_ = std::move(listener); }
  void set_referenced(bool referenced) override { stream_->set_referenced(referenced); }
  std::string_view kind() const override;

  // Turns the status of a write into what JavaScript is told: a negative errno, 0 if the kernel has
  // every byte, or else a positive count of queued bytes, and then a kDrain event follows.
  double report_write(int status) {
    return report_unwatched_write(status < 0 ? status : stream_->confirm());
  }
  // The same for a writer that tells nobody when it is done, so 0 may also mean held for a run.
  double report_unwatched_write(int status);

 private:
  friend Protocol;
  void set_protocol(Protocol& protocol);

  runtime::Realm& realm_;
  StreamCallback listener_;
  std::unique_ptr<io::Stream> stream_;
  Protocol plain_;  // Passes everything on to JavaScript.
  Protocol* protocol_ = &plain_;
};

}  // namespace gyre::connection
