#pragma once

#include "crypto/tls/records.h"
#include "io/portable_tls.h"

namespace gyre::crypto::tls {

// What a handshake has settled, for a process that did not see it. Certificates are DER.
struct Agreement {
  struct Numbers {
    Suite suite;
    uint16_t cipher = 0;  // As IANA numbers them.
    bool was_resumed = false;
    long verdict = 0;         // On the client's certificate: X509_V_*.
    uint64_t trust_mark = 0;  // Of the settings that gave the verdict.
    Master master;
  };

  Wiped<Numbers> numbers;
  SecureBytes session;
  std::string server_name;
  std::string protocol;
  std::string own_certificate;
  std::string finished;
  std::string peer_finished;
  std::vector<std::string> peer_chain;
  std::vector<std::string> signature_algorithms;
};

// A server's side of an established connection, in a form that needs no SSL object and can go to
// another process. The agreement does not change once the connection has been idle, so the loop may
// read it at any time. The records belong to the thread that holds the connection.
class Portable final : public io::PortableTls {
 public:
  Portable(Agreement agreed, const Traffic& incoming, const RecordWriter::State& outgoing)
      : agreement(std::move(agreed)),
        reader(agreement.numbers.suite, incoming),
        writer(agreement.numbers.suite, outgoing) {}

  // Null unless `packed` came from pack().
  static std::shared_ptr<io::PortableTls> unpack(std::string_view packed);

  std::string_view peek(Bytes waiting, std::span<char> room) override;
  std::string pack() const override;
  std::string seal_last(std::string_view text) override;

  Agreement agreement;
  RecordReader reader;
  RecordWriter writer;
};

}  // namespace gyre::crypto::tls
