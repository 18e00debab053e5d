#pragma once

#include <functional>

#include "crypto/tls/context.h"
#include "crypto/tls/follower.h"

namespace gyre::crypto::tls {

struct ConnectionOptions {
  bool server = false;
  bool request_certificate = false;
  bool require_certificate = false;
  bool asks_about_hello = false;  // A server stops at the first hello, with a kHello event.
  bool reports_sessions = false;
  bool request_ocsp = false;
  bool uses_psk = false;
  std::optional<std::string> psk_hint;
  std::optional<SharedBytes> protocols;  // For ALPN, as on the wire.
};

// What a client asked for.
struct Hello {
  std::string server_name;
  ByteBuffer session_id;  // Empty if it brought a ticket.
  std::vector<std::string> protocols;
  bool wants_ocsp = false;
};

struct Event {
  enum class Kind {
    kHello,  // A server has stopped at the client's hello, until resume().
    kRenegotiation,
    kHandshake,  // No data passes until approve().
    kSession,    // With the session and its id.
    kKeyLog,     // With a line for a key log.
    kOcsp,       // With the stapled response, if there is one.
    kPsk,        // With the server's hint or the client's identity. Call setPsk() before returning.
    kFailure,    // With an Error. The connection is over.
  };

  Kind kind;
  ByteBuffer bytes;
  ByteBuffer session_id;
};

// One end of TLS, with no I/O. OpenSSL's callbacks only take notes, which the owner reads when the
// call has returned. The exception is PSK, for which OpenSSL cannot wait.
//
// A server's connection may be inherited from another process. Its SSL object then only holds the
// settings, and a Portable does the work.
class Connection {
 public:
  enum class Status { kDone, kWaiting, kClosed, kFailed };
  using Record = RecordRoom;

  static void install_callbacks(SSL_CTX* context);
  Outcome<void> open(Context& context, const ConnectionOptions& options);
  SSL* get() const { return ssl_.get(); }

  // These consume `input` and add to `output` and `events`. kFailed leaves an error on the queue.
  Status handshake();
  Status read(Record& room, size_t& count);
  // Consumes no input. After kWaiting nothing was taken, and a renegotiation has begun.
  Status write(Bytes plain);
  void close();
  // It begins with the next read, write or begin_renegotiation() that is not in the middle of a
  // record.
  Outcome<void> renegotiate();
  // Consumes no input: data may still come, which read() alone accepts.
  Status begin_renegotiation();
  bool renegotiation_due() const { return renegotiation_due_ && !handshaking(); }

  bool handshaking() const { return is_inherited_ ? !has_shaken_hands_ : SSL_in_init(get()); }
  bool will_stop_at_hello() const { return asks_about_hello_; }
  bool used_psk() const { return used_psk_; }
  void set_verification(bool request, bool require);
  bool set_record_limit(int size);
  void log_keys();
  // Prints each message to stderr.
  void trace();

  // For a client, before the handshake.
  Outcome<void> set_server_name(const std::string& name);
  // The same, or for a server while it is stopped at the hello.
  Outcome<void> set_session(Bytes der);
  // For a server that is stopped at the hello.
  Hello take_hello() { return hello_ ? std::move(*hello_) : Hello{}; }
  Outcome<void> switch_context(Context& context);
  void set_protocols(Bytes protocols) { protocols_ = as_text(protocols); }
  void set_ocsp_response(Bytes response) { ocsp_response_ = as_text(response); }
  // From inside `ask_psk`.
  void set_psk(std::string identity, Bytes key);

  const std::string& server_name() const { return server_name_; }

  // For a server, before the handshake. `generation` is that of this process's code. With
  // `inherited`, the handshake only goes through its events, and no byte of it is read or sent.
  void allow_moving(int generation, std::shared_ptr<io::PortableTls> inherited);
  // Null unless the handshake took place in another process.
  const Agreement* inherited() const;
  // The state from which another process could carry on, until the next read or write. Null if
  // there is none, as in the middle of a record.
  std::shared_ptr<io::PortableTls> come_to_rest();

  Bytes input;
  ByteBuffer output;
  std::vector<Event> events;
  // Is given the server's hint or the client's identity, if there is one.
  std::function<void(const char*)> ask_psk;

 private:
  struct Callbacks;

  Status status_of(int result) const;
  int without_input(auto call);

  // From now on it cannot move.
  void stay();
  void make_portable();
  uint64_t trust_mark() const;
  Status replay_handshake();
  // OpenSSL's reason for which a handshake here would not have agreed to this, or 0.
  int objection_to(const Agreement& agreement) const;
  Status read_inherited(Record& room, size_t& count);

  Bio trace_;
  CPointer<SSL, SSL_free> ssl_;
  CPointer<SSL_SESSION, SSL_SESSION_free> stored_session_;
  std::unique_ptr<Hello> hello_;
  std::string server_name_;
  std::string protocols_;
  std::string ocsp_response_;
  std::string psk_identity_;
  std::string psk_;
  std::unique_ptr<Follower> follower_;  // While OpenSSL has a connection that may yet move.
  std::shared_ptr<Portable> portable_;
  uint64_t context_mark_ = 0;
  int generation_ = 0;
  std::optional<uint16_t> record_limit_;
  bool is_inherited_ = false;
  bool stays_ = false;
  bool asks_about_hello_ = false;
  bool reports_sessions_ = false;
  bool logs_keys_ = false;
  bool used_psk_ = false;
  bool has_heard_hello_ = false;
  bool has_shaken_hands_ = false;
  bool renegotiation_due_ = false;
};

}  // namespace gyre::crypto::tls
