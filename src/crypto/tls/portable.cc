#include "crypto/tls/portable.h"

#include <openssl/ssl.h>

#include <cstring>

namespace gyre::crypto::tls {
namespace {

// Both processes run the same executable, so a packed connection is this struct, and then fields
// that each begin with their size.
struct Head {
  Agreement::Numbers numbers;
  Traffic incoming;
  RecordWriter::State outgoing;
  size_t certificates = 0;
  size_t signature_algorithms = 0;
};

template <class T>
std::string_view text_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class T>
bool take_value(std::string_view& rest, T& value) {
  if (rest.size() < sizeof value) return false;
  std::memcpy(&value, rest.data(), sizeof value);
  rest.remove_prefix(sizeof value);
  return true;
}

std::optional<std::string_view> take_field(std::string_view& rest) {
  size_t size = 0;
  if (!take_value(rest, size) || size > rest.size()) return std::nullopt;
  return std::exchange(rest, rest.substr(size)).substr(0, size);
}

void for_each_text(auto& agreement, auto visit) {
  for (auto* text : {&agreement.server_name, &agreement.protocol, &agreement.own_certificate,
                     &agreement.finished, &agreement.peer_finished}) {
    visit(*text);
  }
  std::ranges::for_each(agreement.peer_chain, visit);
  std::ranges::for_each(agreement.signature_algorithms, visit);
}

}  // namespace

std::string Portable::pack() const {
  const Wiped<Head> head{{agreement.numbers, reader.traffic(), writer.state(),
                          agreement.peer_chain.size(), agreement.signature_algorithms.size()}};
  std::vector fields{as_text(agreement.session.bytes())};
  for_each_text(agreement, [&](std::string_view text) { fields.push_back(text); });
  size_t size = sizeof(Head);
  for (const std::string_view field : fields) size += sizeof(size_t) + field.size();

  std::string packed;
  packed.reserve(size);  // Growing would leave a copy of the keys behind.
  packed += text_of<Head>(head);
  for (const std::string_view field : fields) packed.append(text_of(field.size())).append(field);
  return packed;
}

std::shared_ptr<io::PortableTls> Portable::unpack(std::string_view packed) {
  Wiped<Head> head{};
  if (!take_value<Head>(packed, head)) return nullptr;
  const std::optional<std::string_view> session = take_field(packed);
  if (!session || std::max(head.certificates, head.signature_algorithms) > packed.size())
    return nullptr;
  Agreement agreement{.numbers = {head.numbers}, .session = SecureBytes(as_bytes(*session))};
  agreement.peer_chain.resize(head.certificates);
  agreement.signature_algorithms.resize(head.signature_algorithms);
  bool is_whole = true;
  for_each_text(agreement, [&](std::string& text) {
    const std::optional<std::string_view> field = take_field(packed);
    is_whole &= field.has_value();
    text = field.value_or("");
  });
  if (!is_whole || !packed.empty()) return nullptr;
  return std::make_shared<Portable>(std::move(agreement), head.incoming, head.outgoing);
}

std::string_view Portable::peek(Bytes waiting, std::span<char> room) {
  return as_text(reader.peek(waiting, {reinterpret_cast<uint8_t*>(room.data()), room.size()}));
}

std::string Portable::seal_last(std::string_view text) {
  const DiscardErrors discard;
  ByteBuffer output;
  writer.write(as_bytes(text), output);
  writer.end(SSL_AD_CLOSE_NOTIFY, output);
  return std::string(output.text());
}

}  // namespace gyre::crypto::tls
