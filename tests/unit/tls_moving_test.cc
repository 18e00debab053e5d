// A server's connection that moves, against OpenSSL: as its client, and as the server that it was.

#include <gtest/gtest.h>
#include <openssl/err.h>

#include <random>
#include <set>

#include "crypto/tls/connection.h"
#include "crypto/tls/facts.h"

namespace gyre::crypto::tls {
namespace {

using Status = Connection::Status;

struct Choice {
  const char* cipher;
  int version;
};
constexpr std::array kChoices{
    Choice{"TLS_AES_128_GCM_SHA256", TLS1_3_VERSION},
    Choice{"TLS_AES_256_GCM_SHA384", TLS1_3_VERSION},
    Choice{"TLS_CHACHA20_POLY1305_SHA256", TLS1_3_VERSION},
    Choice{"ECDHE-ECDSA-AES128-GCM-SHA256", TLS1_2_VERSION},
    Choice{"ECDHE-ECDSA-AES256-GCM-SHA384", TLS1_2_VERSION},
    Choice{"ECDHE-ECDSA-CHACHA20-POLY1305", TLS1_2_VERSION},
};
constexpr Choice kTls13 = kChoices[0];
constexpr Choice kTls12 = kChoices[3];

std::shared_ptr<Context> make_context(const ContextOptions& options = {.ciphers = "DEFAULT"}) {
  std::shared_ptr<Context> context = *Context::create(options);
  const CPointer<EVP_PKEY, EVP_PKEY_free> key(EVP_EC_gen("P-256"));
  const X509Pointer certificate(X509_new());
  X509_set_pubkey(certificate.get(), key.get());
  X509_gmtime_adj(X509_getm_notBefore(certificate.get()), 0);
  X509_gmtime_adj(X509_getm_notAfter(certificate.get()), 3600);
  X509_sign(certificate.get(), key.get(), EVP_sha256());
  SSL_CTX_use_certificate(context->get(), certificate.get());
  SSL_CTX_use_PrivateKey(context->get(), key.get());
  return context;
}

std::unique_ptr<Connection> open_server(Context& context,
                                        std::shared_ptr<io::PortableTls> inherited = nullptr) {
  auto server = std::make_unique<Connection>();
  GYRE_CHECK(server->open(context, {.server = true}).has_value());
  server->allow_moving(1, std::move(inherited));
  return server;
}

// Reads until the input is used up or the connection ends, and says how it ended.
Status drain(Connection& connection, std::string_view wire, std::string& data) {
  connection.input = as_bytes(wire);
  Connection::Record room;
  Status status = Status::kWaiting;
  // After a KeyUpdate, OpenSSL may need another call to look at a message that it has taken.
  for (int more = 2; more > 0 && status != Status::kClosed && status != Status::kFailed;) {
    if (connection.input.empty()) more--;
    size_t count = 0;
    status = connection.read(room, count);
    data += as_text(Bytes(room).first(count));
  }
  connection.input = {};
  connection.events.clear();
  return status == Status::kDone ? Status::kWaiting : status;
}

std::string take_output(Connection& connection) {
  return std::string(std::exchange(connection.output, {}).text());
}

struct Pair {
  explicit Pair(Choice choice, const std::function<void(SSL*)>& prepare_client = {}) {
    static const std::shared_ptr<Context> shared = make_context();
    context = shared;
    server = open_server(*context);
    GYRE_CHECK(client.open(*context, {}).has_value());
    SSL_set_max_proto_version(client.get(), choice.version);
    (choice.version == TLS1_3_VERSION ? SSL_set_ciphersuites : SSL_set_cipher_list)(client.get(),
                                                                                    choice.cipher);
    if (prepare_client) prepare_client(client.get());
    std::string wire;
    while (client.handshaking() || server->handshaking()) {
      for (Connection* side : {&client, server.get()}) {
        side->input = as_bytes(wire);
        GYRE_CHECK(side->handshake() != Status::kFailed);
        side->input = {};
        side->events.clear();
        wire = take_output(*side);
      }
    }
    // Tickets in TLS 1.3, and the server's Finished in TLS 1.2, were sent in the last round.
    drain(client, wire, received);
  }

  // Null if it cannot move.
  std::unique_ptr<Connection> copy_server() const {
    const std::shared_ptr<io::PortableTls> state = server->come_to_rest();
    if (!state) return nullptr;
    std::unique_ptr<Connection> next = open_server(*context, Portable::unpack(state->pack()));
    GYRE_CHECK(next->handshake() == Status::kDone && next->output.empty());
    next->events.clear();
    return next;
  }

  bool move() {
    std::unique_ptr<Connection> next = copy_server();
    if (!next) return false;
    server = std::move(next);
    return true;
  }

  Status to_server(std::string_view text) {
    if (!text.empty()) client.write(as_bytes(text));
    return drain(*server, take_output(client), heard);
  }

  Status to_client(std::string_view text) {
    if (!text.empty()) server->write(as_bytes(text));
    return drain(client, take_output(*server), received);
  }

  std::shared_ptr<Context> context;
  Connection client;
  std::unique_ptr<Connection> server;
  std::string heard;     // By the server.
  std::string received;  // By the client.
};

std::string random_text(std::mt19937& random) {
  constexpr std::array<size_t, 7> kSizes{1, 15, 300, 16'383, 16'384, 16'385, 40'000};
  const size_t most = kSizes[random() % kSizes.size()];
  std::string text(random() % 2 ? most : 1 + random() % most, '\0');
  // Zeroes at the end must not be taken for padding.
  for (size_t i = 0; i < text.size(); i += 1 + random() % 500)
    text[i] = static_cast<char>(random());
  return text;
}

TEST(MovedTls, CarriesDataThroughAnyMovesAndKeyUpdates) {
  for (unsigned seed = 0; seed < 60; seed++) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Choice choice = kChoices[seed % kChoices.size()];
    Pair pair(choice);
    std::string sent;
    std::string answered;
    std::set<std::string> nonces;
    const bool has_explicit_nonces =
        choice.version == TLS1_2_VERSION && std::string_view(choice.cipher).contains("GCM");
    for (int step = 0; step < 40; step++) {
      const std::string text = random_text(random);
      const unsigned action = random() % 7;
      if (action < 2) {
        pair.client.write(as_bytes(text));
        const std::string wire = take_output(pair.client);
        std::array<char, 100> room;
        ASSERT_EQ(pair.server->come_to_rest()->peek(as_bytes(wire), room), text.substr(0, 100));
        for (size_t at = 0, size = 0; at < wire.size(); at += size) {
          size = 1 + random() % (random() % 4 ? 9000 : 6);
          ASSERT_EQ(drain(*pair.server, wire.substr(at, size), pair.heard), Status::kWaiting);
        }
        sent += text;
      } else if (action < 4) {
        ASSERT_EQ(pair.server->write(as_bytes(text)), Status::kDone);
        for (Bytes rest = pair.server->output.bytes(); has_explicit_nonces && !rest.empty();
             rest = rest.subspan(RecordHeader::kSize + RecordHeader(rest).size)) {
          ASSERT_TRUE(nonces.emplace(as_text(rest.subspan(RecordHeader::kSize, 8))).second);
        }
        ASSERT_EQ(pair.to_client(""), Status::kWaiting);
        answered += text;
      } else if (action < 6) {
        ASSERT_TRUE(pair.move());
      } else if (choice.version == TLS1_3_VERSION && pair.server->inherited()) {
        SSL_key_update(pair.client.get(), static_cast<int>(random() % 2));
        // The update leaves by itself, or ahead of the next data.
        if (random() % 2) continue;
        pair.client.handshake();
        ASSERT_EQ(pair.to_server(""), Status::kWaiting);
      }
    }
    pair.to_server("end");
    ASSERT_TRUE(pair.heard == sent + "end" && pair.received == answered);
    pair.client.close();
    ASSERT_EQ(pair.to_server(""), Status::kClosed);
    pair.server->close();
    ASSERT_EQ(pair.to_client(""), Status::kClosed);
  }
}

// The client's side of a connection, which sends whatever records it is told to.
class Forger {
 public:
  explicit Forger(const Portable& server)
      : suite_(server.agreement.numbers.suite), traffic_(server.reader.traffic()) {}

  std::string record(uint8_t type, std::string content, size_t padding = 0) {
    if (suite_.is_tls13 && padding > 0) {
      content += static_cast<char>(std::exchange(type, 0));
      content.append(padding - 1, '\0');
    }
    ByteBuffer output;
    const uint64_t sequence = traffic_.sequence++;
    Protection::create(suite_, traffic_, true)
        ->seal(sequence, sequence, type, as_bytes(content), output);
    return std::string(output.text());
  }

  std::string random_records(std::mt19937& random) {
    using namespace std::string_literals;
    const size_t padding = random() % 3 ? 0 : random() % 300;
    const auto byte = [&](unsigned below) {
      return std::string(1, static_cast<char>(random() % below));
    };
    switch (random() % 24) {
      case 0:
        return record(SSL3_RT_APPLICATION_DATA, "", padding);
      case 1:
        return record(SSL3_RT_APPLICATION_DATA, std::string(16'382 + random() % 5, 'x'));
      case 2:
        return record(SSL3_RT_ALERT, "\1\0"s, padding);
      case 3:
        return record(SSL3_RT_ALERT, (random() % 2 ? "\1" : "\2") + byte(99), padding);
      case 4:
        return record(SSL3_RT_ALERT, std::string(std::array{0, 1, 3}[random() % 3], '\1'), padding);
      case 5:
        return record(std::array<uint8_t, 4>{0, 20, 24, 99}[random() % 4], "\1", padding);
      case 6: {
        std::string damaged = record(SSL3_RT_APPLICATION_DATA, "data", padding);
        damaged[RecordHeader::kSize + random() % (damaged.size() - RecordHeader::kSize)] ^= 1;
        return damaged;
      }
      case 7:
        record(SSL3_RT_APPLICATION_DATA, "dropped");
        return record(SSL3_RT_APPLICATION_DATA, "data");
      case 8:
        return record(SSL3_RT_HANDSHAKE, "\4\0\0\1\0"s, padding);
      case 9:
        return record(SSL3_RT_HANDSHAKE, "\x18\0\0\1\0\x18\0\0\1\0"s, padding);
      case 10:
      case 11:
      case 12: {
        const std::string message = "\x18\0\0\1"s + byte(3);
        const size_t cut = 1 + random() % message.size();
        std::string wire = record(SSL3_RT_HANDSHAKE, message.substr(0, cut), padding);
        if (cut < message.size()) {
          if (random() % 4 == 0) wire += record(SSL3_RT_APPLICATION_DATA, "between");
          wire += record(SSL3_RT_HANDSHAKE, message.substr(cut));
        }
        if (suite_.is_tls13) GYRE_CHECK(update_secret(suite_, traffic_).has_value());
        return wire;
      }
      default:
        return record(SSL3_RT_APPLICATION_DATA, "data" + byte(2), padding);
    }
  }

 private:
  Suite suite_;
  Traffic traffic_;
};

TEST(MovedTls, AcceptsAndRefusesTheRecordsThatOpenSslDoes) {
  std::set<Status> endings;
  for (unsigned seed = 0; seed < 600; seed++) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Pair pair(kChoices[seed % kChoices.size()]);
    const std::unique_ptr<Connection> moved = pair.copy_server();
    Forger forger(static_cast<Portable&>(*moved->come_to_rest()));
    Status status = Status::kWaiting;
    for (int step = 0; step < 8 && status == Status::kWaiting; step++) {
      const std::string wire = forger.random_records(random);
      std::string expected;
      std::string data;
      status = drain(*pair.server, wire, expected);
      // OpenSSL may allow data in the middle of a handshake message, which RFC 8446 forbids.
      if (expected == "between") {
        expected = "";
        status = Status::kFailed;
      }
      ASSERT_EQ(drain(*moved, wire, data), status) << step << fail_openssl().error().message;
      ASSERT_EQ(data, expected) << step;
    }
    endings.insert(status);
    if (status == Status::kFailed) {
      ASSERT_EQ(moved->write(as_bytes("more")), Status::kFailed);
    }
    ERR_clear_error();
  }
  EXPECT_EQ(endings.size(), 3);
}

// RFC 8446, section 5.4. OpenSSL is more lenient.
TEST(MovedTls, CountsPaddingTowardsTheLimitOfARecord) {
  for (const size_t padding : {4, 5}) {
    Pair pair(kTls13);
    ASSERT_TRUE(pair.move());
    Forger forger(static_cast<Portable&>(*pair.server->come_to_rest()));
    drain(*pair.server, forger.record(SSL3_RT_APPLICATION_DATA, std::string(16'380, 'x'), padding),
          pair.heard);
    EXPECT_EQ(pair.heard.size(), padding == 4 ? 16'380 : 0);
    pair.to_client("");
    EXPECT_EQ(fail_openssl().error().code == "ERR_SSL_TLSV1_ALERT_RECORD_OVERFLOW", padding == 5);
  }
}

TEST(MovedTls, KnowsWhatWasAgreed) {
  for (const Choice choice : kChoices) {
    const Pair pair(choice, [](SSL* client) { SSL_set_tlsext_host_name(client, "example.test"); });
    Connection& first = *pair.server;
    const std::unique_ptr<Connection> moved = pair.copy_server();
    EXPECT_EQ(moved->server_name(), "example.test");
    EXPECT_EQ(cipher(*moved)->name, choice.cipher);
    EXPECT_EQ(version(*moved), version(first));
    EXPECT_EQ(shared_signature_algorithms(*moved), shared_signature_algorithms(first));
    EXPECT_EQ(own_certificate(*moved).text(), own_certificate(first).text());
    EXPECT_EQ(session(*moved).text(), session(first).text());
    EXPECT_EQ(as_text(ticket(*moved)), as_text(ticket(first)));
    for (const bool peers : {false, true}) {
      EXPECT_EQ(finished_message(*moved, peers).text(), finished_message(first, peers).text());
    }
    const std::string long_text(300, 'x');
    using Context = std::optional<Bytes>;
    for (const std::string_view label : {"EXPORTER-a", "", "key expansion", long_text.c_str()}) {
      for (const Context context : {Context(), Context(Bytes()), Context(as_bytes(long_text))}) {
        for (const uint32_t size : {1, 32, 1000, 20'000}) {
          const auto exported = [&](Connection& connection) {
            const auto material = export_keying_material(connection, size, label, context);
            return material ? std::string(material->text()) : "failed";
          };
          EXPECT_EQ(exported(*moved), exported(first)) << choice.cipher << label << size;
        }
      }
    }
  }
}

TEST(MovedTls, AnswersManyRequestsForANewKeyWithOne) {
  Pair pair(kTls13);
  ASSERT_TRUE(pair.move());
  for (int i = 0; i < 3; i++) {
    SSL_key_update(pair.client.get(), SSL_KEY_UPDATE_REQUESTED);
    pair.to_server("a");
  }
  EXPECT_TRUE(pair.server->output.empty());
  ASSERT_TRUE(pair.move());
  pair.server->write(as_bytes("b"));
  EXPECT_EQ(pair.server->output.size(), (22 + 5) + (22 + 1));
  pair.to_client("");
  EXPECT_EQ(pair.heard + pair.received, "aaab");
}

TEST(MovedTls, ChangesAKeyThatHasProtectedTooMuch) {
  const Traffic worn{.sequence = (uint64_t{1} << 24) - 1};
  RecordWriter writer({}, {worn});
  RecordReader reader({}, worn);
  ByteBuffer wire;
  ASSERT_TRUE(writer.write(as_bytes("a"), wire) && writer.write(as_bytes("b"), wire));
  EXPECT_EQ(writer.state().traffic.sequence, 1);
  std::array<uint8_t, 2> room;
  EXPECT_EQ(as_text(reader.peek(wire.bytes(), room)), "ab");
}

TEST(MovedTls, DeclinesToRenegotiate) {
  Pair pair(kTls12);
  ASSERT_TRUE(pair.move());
  EXPECT_EQ(pair.server->renegotiate().error().code, "ERR_TLS_RENEGOTIATION_UNSUPPORTED");
  ASSERT_TRUE(pair.client.renegotiate());
  pair.client.begin_renegotiation();
  EXPECT_EQ(pair.to_server(""), Status::kWaiting);
  EXPECT_EQ(pair.to_client(""), Status::kFailed);
  EXPECT_EQ(fail_openssl().error().code, "ERR_SSL_NO_RENEGOTIATION");
}

TEST(MovedTls, KeepsItsLimitOnRecords) {
  Pair pair(kTls13);
  ASSERT_TRUE(pair.server->set_record_limit(512) && pair.move());
  pair.server->write(as_bytes(std::string(600, 'x')));
  EXPECT_EQ(RecordHeader(pair.server->output.bytes()).size, 512 + 17);
}

TEST(MovedTls, SealsALastAnswerForAConnectionThatOpenSslHas) {
  for (const Choice choice : kChoices) {
    Pair pair(choice);
    pair.to_client("first, ");
    const std::string wire = pair.server->come_to_rest()->seal_last("last");
    EXPECT_EQ(drain(pair.client, wire, pair.received), Status::kClosed);
    EXPECT_EQ(pair.received, "first, last");
  }
}

TEST(MovedTls, WaitsForTheEndOfARecord) {
  for (const bool has_moved : {false, true}) {
    Pair pair(kTls13);
    if (has_moved) {
      ASSERT_TRUE(pair.move());
    }
    pair.client.write(as_bytes("data"));
    for (const char byte : take_output(pair.client)) {
      drain(*pair.server, {&byte, 1}, pair.heard);
      ASSERT_EQ(pair.server->come_to_rest() != nullptr, !pair.heard.empty());
    }
    EXPECT_EQ(pair.heard, "data");
  }
}

TEST(MovedTls, StaysWithOpenSslAfterAnythingUnusual) {
  EXPECT_FALSE(Pair({"ECDHE-ECDSA-AES128-SHA256", TLS1_2_VERSION}).move());
  EXPECT_FALSE(Pair(kTls13, [](SSL* client) {
                 SSL_set_tlsext_max_fragment_length(client, TLSEXT_max_fragment_length_512);
               }).move());

  Pair updated(kTls13);
  SSL_key_update(updated.client.get(), SSL_KEY_UPDATE_NOT_REQUESTED);
  updated.to_server("a");
  EXPECT_EQ(updated.heard, "a");
  EXPECT_FALSE(updated.move());

  Pair renegotiated(kTls12);
  ASSERT_TRUE(renegotiated.server->renegotiate());
  EXPECT_FALSE(renegotiated.move());

  Pair logged(kTls13);
  logged.server->log_keys();
  EXPECT_FALSE(logged.move());

  Pair closed(kTls13);
  closed.client.close();
  closed.to_server("");
  EXPECT_FALSE(closed.move());
}

// What another server makes of a client that `first` has admitted. The client's certificate is that
// of its context, and signs itself.
class Trust : public testing::Test {
 protected:
  static std::string pem_of(const Context& context) {
    const Bio bio = writing_bio();
    PEM_write_bio_X509(bio.get(), SSL_CTX_get0_certificate(context.get()));
    return std::string(written_to(bio));
  }

  static std::string judge(const std::string& packed, Context& context, int generation,
                           ConnectionOptions options) {
    Connection server;
    options.server = true;
    GYRE_CHECK(server.open(context, options).has_value());
    server.allow_moving(generation, Portable::unpack(packed));
    if (server.handshake() == Status::kFailed) return fail_openssl().error().code;
    if (peer_chain(server, true).empty()) return "no certificate";
    return verification_error(server)
        .transform([](const Error& error) { return error.code; })
        .value_or("trusted");
  }
};

TEST_F(Trust, AVerdictIsInheritedOnlyFromTheSameSettings) {
  const Pair pair(kTls13);
  const std::shared_ptr<Context> client = make_context();
  const std::shared_ptr<Context> trusting = make_context();
  const std::shared_ptr<Context> other = make_context();
  trusting->add_authorities(as_bytes(pem_of(*client)));
  other->add_authorities(as_bytes(pem_of(*other)));
  auto& state = static_cast<Portable&>(*pair.server->come_to_rest());
  const std::string anonymous = state.pack();
  state.agreement.peer_chain = {std::string(client->certificate().text())};
  state.agreement.numbers.verdict = X509_V_OK;
  const std::string known = state.pack();

  const ConnectionOptions asks{.request_certificate = true};
  const ConnectionOptions insists{.request_certificate = true, .require_certificate = true};
  EXPECT_EQ(judge(known, *trusting, 2, insists), "trusted");
  EXPECT_EQ(judge(known, *other, 1, insists), "DEPTH_ZERO_SELF_SIGNED_CERT");
  EXPECT_EQ(judge(known, *pair.context, 1, {}), "trusted");
  EXPECT_EQ(judge(known, *pair.context, 2, {}), "no certificate");
  EXPECT_EQ(judge(known, *pair.context, 1, asks), "DEPTH_ZERO_SELF_SIGNED_CERT");
  EXPECT_EQ(judge(anonymous, *trusting, 2, asks), "no certificate");
  EXPECT_EQ(judge(anonymous, *trusting, 2, insists), "ERR_SSL_PEER_DID_NOT_RETURN_A_CERTIFICATE");
  EXPECT_EQ(judge(anonymous, *make_context({.max_version = TLS1_2_VERSION}), 2, {}),
            "ERR_SSL_UNSUPPORTED_PROTOCOL");
  EXPECT_EQ(judge(anonymous, *make_context({.suites = "TLS_AES_256_GCM_SHA384"}), 2, {}),
            "ERR_SSL_NO_SHARED_CIPHER");
}

TEST(MovedTls, UnpacksOnlyTheWhole) {
  const std::string packed = Pair(kTls13).server->come_to_rest()->pack();
  EXPECT_TRUE(Portable::unpack(packed));
  for (size_t size = 0; size < packed.size(); size++) {
    ASSERT_FALSE(Portable::unpack(packed.substr(0, size)));
  }
}

}  // namespace
}  // namespace gyre::crypto::tls
