// The records of a TLS connection that has moved. The input's first byte picks the suite. Each line
// after it is a record's type and content, which are sealed with the right key so that they get
// past the cipher. A line that begins with "!" is sent as it is.

#include <string>

#include "crypto/tls/follower.h"
#include "fuzz.h"

namespace gyre::fuzz {
namespace {

using namespace crypto::tls;

// Everything that a reader returns, as text, and its data alone.
struct Reading {
  void add(RecordReader& reader, Bytes input) {
    RecordRoom room;
    while (!input.empty() && !has_ended) {
      const RecordReader::Result result = reader.read(input, room);
      has_ended = result.is_last();
      data += as_text(Bytes(room).first(result.size));
      if (result.kind == RecordReader::Result::Kind::kNothing) continue;
      results += {static_cast<char>(result.kind), static_cast<char>(result.alert)};
    }
  }

  std::string data;
  std::string results;
  bool has_ended = false;
};

void read_records(std::string_view input) {
  if (input.empty()) return;
  const uint8_t choice = input.front();
  const Suite suite{choice % 2 == 0, static_cast<Suite::Aead>(choice / 2 % 3)};
  input.remove_prefix(1);

  // This reader says which key is next. It moves after each record of data that ends in "m".
  RecordReader moving(suite, {});
  Reading expected;
  ByteBuffer wire;
  std::unique_ptr<Protection> sealer;
  while (!input.empty()) {
    const std::string_view line = take_line(input);
    if (line.empty()) continue;
    const size_t start = wire.size();
    if (line.front() == '!') {
      wire.append(line.substr(1));
    } else {
      const uint64_t sequence = moving.traffic().sequence;
      if (!sealer || sequence == 0) sealer = Protection::create(suite, moving.traffic(), true);
      GYRE_CHECK(sealer->seal(sequence, sequence, line.front(), as_bytes(line.substr(1)), wire));
    }
    expected.add(moving, wire.bytes().subspan(start));
    if (expected.has_ended) break;
    if (moving.at_rest() && line.front() == SSL3_RT_APPLICATION_DATA && line.back() == 'm')
      moving = RecordReader(suite, moving.traffic());
  }

  RecordReader reader(suite, {});
  std::array<uint8_t, 64> room;
  GYRE_CHECK(as_text(reader.peek(wire.bytes(), room)) == expected.data.substr(0, room.size()));
  Reading actual;
  RecordCounter in_pieces;
  for (const std::vector<uint8_t>& piece : cut(wire.text(), 40)) {
    actual.add(reader, piece);
    in_pieces.add(piece);
  }
  GYRE_CHECK(actual.data == expected.data && actual.results == expected.results);

  RecordCounter at_once;
  at_once.add(wire.bytes());
  GYRE_CHECK(in_pieces.sequence() == at_once.sequence() &&
             in_pieces.is_between_records() == at_once.is_between_records());
}

}  // namespace
}  // namespace gyre::fuzz

GYRE_FUZZER(gyre::fuzz::read_records)
