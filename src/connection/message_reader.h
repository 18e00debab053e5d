#pragma once

#include "base/lifetime.h"
#include "connection/connection.h"
#include "http/parser.h"

namespace gyre::connection {

class RequestTracker;

// The bits of the number that comes with a head.
enum class HeadFlag {
  kVersion = 0xff,  // The major version in the high four bits, the minor in the low four.
  kKeepAlive = 1 << 8,
  kUpgrade = 1 << 9,
  kHasBody = 1 << 10,
  kHasHost = 1 << 11,
  kHasExpect = 1 << 12,
  kShed = 1 << 13,  // It is to get a 503, and the application must not see it.
  kCodeShift = 16,  // Above these bits is the status, or the method's place in methods().
};

// Turns the bytes of one connection into calls to JavaScript: one for a head and a body that arrive
// together. The bytes come straight from a native stream while it is attached to one, and else from
// feed().
class MessageReader final : public runtime::Resource, private Protocol {
 public:
  enum class Event {
    // (HeadFlag bits, target or reason, packed fields, ArrayBuffer of the whole body if that came
    // with it)
    kHead,
    // (1 if it is the last of a body of known size, ArrayBuffer)
    kBody,
    // (0, packed trailers). A request with a body always has it. A response has it only if no chunk
    // was known to be the last.
    kEnd,
    // (bytes parsed, code, reason, ArrayBuffer of the packet)
    kFault,
  };
  using Callback = runtime::CallbackOf<Event, int, std::variant<std::string, Bytes>, std::string,
                                       std::optional<Bytes>>;

  MessageReader(runtime::Realm& realm, http::Parser::Options options, Callback listener);
  ~MessageReader() override;

  void attach(Connection& connection);
  void detach();
  void feed(SharedBytes bytes);
  void finish();
  // While paused, bytes are kept and an attached stream is not read.
  void set_paused(bool paused);
  // While the socket is paused an attached stream is not read, but what has arrived is parsed.
  void set_socket_paused(bool paused);
  // From now on, the chunks of a body that arrive together make one call.
  void join_chunks() { joins_chunks_ = true; }
  // Gives up the bytes that are not parsed yet, for an upgrade.
  ByteBuffer take_unread();

  // How long the message under way has taken, in milliseconds, or -1 between messages.
  double message_age() const;
  bool has_unread() const { return !input_.bytes.empty(); }
  bool in_head() const { return parser_.in_head(); }

  // For serving under load.
  bool is_attached_to(const Connection& other) const { return connection() == &other; }
  void track(std::unique_ptr<RequestTracker> tracker);
  // `place` counts the unfinished responses that come before it.
  void on_response_begun(uint32_t place);
  void on_response_sent(int status, bool awaits_request);

 private:
  void on_data(Bytes bytes) override;
  void on_detached() override;
  void update_reading();

  void run();
  void dispatch(http::Parser::Event event, Bytes packet);
  void dispatch_head();
  template <class... Argument>
  void dispatch_last_chunk(Event event, const Argument&... arguments);
  void dispatch_joined_chunks(Bytes packet);
  void report(http::Parser::Event event);
  void report_if_quiet();
  void own_input(Bytes more = {});

  runtime::Realm& realm_;
  http::Parser parser_;
  Callback listener_;
  std::unique_ptr<RequestTracker> tracker_;
  SharedBytes input_;
  uint64_t message_began_ = 0;
  bool running_ = false;
  bool paused_ = false;
  bool socket_paused_ = false;
  bool finishing_ = false;
  bool joins_chunks_ = false;
  Lifetime lifetime_;
};

}  // namespace gyre::connection
