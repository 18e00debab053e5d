#include "io/dns/record.h"

#include <ares.h>
#include <arpa/inet.h>

#include <algorithm>
#include <array>

namespace gyre::io {
namespace {

std::string ip_text(int family, const void* address) {
  std::array<char, INET6_ADDRSTRLEN> room{};
  return inet_ntop(family, address, room.data(), room.size());
}

void read_field(const ares_dns_rr_t* record, ares_dns_rr_key_t key,
                std::vector<DnsRecord::Field>& fields) {
  size_t size = 0;
  const auto add_bytes = [&](const uint8_t* data) {
    fields.emplace_back(ByteBuffer({data, size}));
  };
  switch (ares_dns_rr_key_datatype(key)) {
    case ARES_DATATYPE_INADDR:
      fields.emplace_back(ip_text(AF_INET, ares_dns_rr_get_addr(record, key)));
      break;
    case ARES_DATATYPE_INADDR6:
      fields.emplace_back(ip_text(AF_INET6, ares_dns_rr_get_addr6(record, key)));
      break;
    case ARES_DATATYPE_U8:
      fields.emplace_back(uint32_t{ares_dns_rr_get_u8(record, key)});
      break;
    case ARES_DATATYPE_U16:
      fields.emplace_back(uint32_t{ares_dns_rr_get_u16(record, key)});
      break;
    case ARES_DATATYPE_U32:
      fields.emplace_back(ares_dns_rr_get_u32(record, key));
      break;
    case ARES_DATATYPE_NAME:
    case ARES_DATATYPE_STR: {
      const char* text = ares_dns_rr_get_str(record, key);
      fields.emplace_back(std::string(text ? text : ""));
      break;
    }
    case ARES_DATATYPE_BIN:
    case ARES_DATATYPE_BINP:
      add_bytes(ares_dns_rr_get_bin(record, key, &size));
      break;
    case ARES_DATATYPE_ABINP:
      for (size_t i = 0; i < ares_dns_rr_get_abin_cnt(record, key); i++) {
        add_bytes(ares_dns_rr_get_abin(record, key, i, &size));
      }
      break;
    case ARES_DATATYPE_OPT:
      break;
  }
}

}  // namespace

std::vector<DnsRecord> read_answers(const ares_dns_record* response) {
  std::vector<DnsRecord> records;
  for (size_t i = 0; i < ares_dns_record_rr_cnt(response, ARES_SECTION_ANSWER); i++) {
    const ares_dns_rr_t* answer = ares_dns_record_rr_get_const(response, ARES_SECTION_ANSWER, i);
    const ares_dns_rec_type_t type = ares_dns_rr_get_type(answer);
    DnsRecord record{ares_dns_rec_type_tostr(type), ares_dns_rr_get_ttl(answer)};
    size_t count = 0;
    const ares_dns_rr_key_t* keys = ares_dns_rr_get_keys(type, &count);
    for (const ares_dns_rr_key_t key : std::span(keys, count))
      read_field(answer, key, record.fields);
    records.push_back(std::move(record));
  }
  // An answer holds only as long as every alias that led to it.
  uint32_t shortest = UINT32_MAX;
  for (const DnsRecord& record : records) {
    if (record.type == "CNAME") shortest = std::min(shortest, record.ttl);
  }
  for (DnsRecord& record : records) record.ttl = std::min(record.ttl, shortest);
  return records;
}

}  // namespace gyre::io
