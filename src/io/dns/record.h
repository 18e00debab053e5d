#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/bytes.h"

struct ares_dns_record;

namespace gyre::io {

struct DnsRecord {
  // An address or a name is text; other data is bytes.
  using Field = std::variant<uint32_t, std::string, ByteBuffer>;

  std::string_view type;  // "A", "MX" and so on.
  uint32_t ttl = 0;
  std::vector<Field> fields;  // In the order that they have on the wire.
};

std::vector<DnsRecord> read_answers(const ares_dns_record* response);

}  // namespace gyre::io
