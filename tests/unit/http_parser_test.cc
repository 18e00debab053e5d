#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "http/parser.h"
#include "http/syntax.h"

namespace gyre::http {
namespace {

std::string describe_fields(std::string_view packed) {
  std::string text;
  const auto size_at = [&](size_t at) {
    const Bytes bytes = as_bytes(packed).subspan(at);
    return size_t{bytes[0]} | bytes[1] << 8 | bytes[2] << 16;
  };
  while (!packed.empty()) {
    const size_t name = size_at(1);
    const size_t value = size_at(4);
    text.append("[").append(packed.substr(7, name)).append("=");
    text.append(packed.substr(7 + name, value)).append("]");
    packed.remove_prefix(7 + name + value);
  }
  return text;
}

// All that the parser makes of the pieces and then of the end of the input, as one line.
std::string transcript(const std::vector<std::string_view>& pieces, Parser::Options options = {}) {
  Parser parser(options);
  std::string text;
  const auto note = [&](Parser::Event event) {
    if (event == Parser::Event::kFault) text.append("!").append(parser.fault().code);
    if (event == Parser::Event::kFault || event == Parser::Event::kNeedMore) return event;
    const Head& head = parser.head();
    if (event == Parser::Event::kHead) {
      text += options.is_request ? std::string(kMethods[head.facts.method])
                                 : std::to_string(head.facts.status);
      text += " " + head.text;
    }
    text += event == Parser::Event::kBody ? std::string(as_text(parser.body()))
                                          : describe_fields(head.fields);
    if (!parser.in_message()) text += parser.keep_alive() ? ";" : ".";
    return event;
  };
  for (const std::string_view piece : pieces) {
    for (Bytes input = as_bytes(piece); !input.empty();) {
      if (note(parser.next(input)) == Parser::Event::kFault) return text;
    }
    parser.rest();
  }
  note(parser.finish());
  return text;
}

struct Sample {
  std::string input;
  std::string expected;
};

const std::string kPost = "POST / HTTP/1.1\r\n";
const std::string kChunked = kPost + "Transfer-Encoding: chunked\r\n\r\n";
const std::string kChunkedHead = "POST /[Transfer-Encoding=chunked]";

const std::vector<Sample> kRequests = {
    {"GET /a?b HTTP/1.1\r\nHost: \t x y \r\nEmpty:\r\n\r\n", "GET /a?b[Host=x y][Empty=];"},
    {"\r\nGET / HTTP/1.1\r\n\r\n\r\nHEAD * HTTP/1.0\r\n\r\n", "GET /;HEAD *."},
    {"GET http://h/p HTTP/1.0\r\nconnection: x, Keep-Alive\r\n\r\n",
     "GET http://h/p[connection=x, Keep-Alive];"},
    {kPost + "Content-Length: 3\r\n\r\nabcGET / HTTP/1.1\r\n\r\n",
     "POST /[Content-Length=3]abc;GET /;"},
    {kChunked + "2;a=\"b;\\\"\";c\r\nab\r\nA\r\n0123456789\r\n0\r\nT: v\r\n\r\n",
     kChunkedHead + "ab0123456789[T=v];"},
    {"GET / HTTP/1.1\r\nConnection: close\r\n\r\nGET",
     "GET /[Connection=close].!HPE_CLOSED_CONNECTION"},
    {"\x16\x03\x01", "!HPE_INVALID_METHOD"},
    {"get / HTTP/1.1\r\n\r\n", "!HPE_INVALID_METHOD"},
    {"GE\r\n", "!HPE_INVALID_METHOD"},
    {"GET  / HTTP/1.1\r\n\r\n", "!HPE_INVALID_URL"},
    {"GET /\x7f HTTP/1.1\r\n\r\n", "!HPE_INVALID_URL"},
    {"GET a HTTP/1.1\r\n\r\n", "!HPE_INVALID_URL"},
    {"GET / HTTP/1.2\r\n\r\n", "!HPE_INVALID_VERSION"},
    {"GET / HTTP/1.1\n\n", "!HPE_CR_EXPECTED"},
    {kPost + "A: b\nC: d\r\n\r\n", "!HPE_CR_EXPECTED"},
    {kPost + "A: b\rC: d\r\n\r\n", "!HPE_LF_EXPECTED"},
    {kPost + "A : b\r\n\r\n", "!HPE_INVALID_HEADER_TOKEN"},
    {kPost + "A: b\r\n folded\r\n\r\n", "!HPE_INVALID_HEADER_TOKEN"},
    {kPost + "A: a value with a \x01 in the second block of it\r\n\r\n",
     "!HPE_INVALID_HEADER_TOKEN"},
    {kPost + "Content-Length: +1\r\n\r\n", "!HPE_INVALID_CONTENT_LENGTH"},
    {kPost + "Content-Length: 1, 1\r\n\r\n", "!HPE_INVALID_CONTENT_LENGTH"},
    {kPost + "Content-Length: 18446744073709551616\r\n\r\n", "!HPE_INVALID_CONTENT_LENGTH"},
    {kPost + "Content-Length: 1\r\nContent-Length: 1\r\n\r\n", "!HPE_UNEXPECTED_CONTENT_LENGTH"},
    {kPost + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n",
     "!HPE_INVALID_TRANSFER_ENCODING"},
    {kPost + "Transfer-Encoding: chunked\r\nContent-Length: 1\r\n\r\n",
     "!HPE_INVALID_CONTENT_LENGTH"},
    {kPost + "Transfer-Encoding: chunked, chunked\r\n\r\n", "!HPE_INVALID_TRANSFER_ENCODING"},
    {kPost + "Transfer-Encoding:\r\nTransfer-Encoding: chunked\r\n\r\n",
     "!HPE_INVALID_TRANSFER_ENCODING"},
    {kPost + "Transfer-Encoding: gzip\r\n\r\n", "!HPE_INVALID_TRANSFER_ENCODING"},
    {kChunked + "0x1\r\n", kChunkedHead + "!HPE_INVALID_CHUNK_SIZE"},
    {kChunked + "W", kChunkedHead + "!HPE_INVALID_CHUNK_SIZE"},
    {kChunked + "1\r\na\r\n1W", kChunkedHead + "a!HPE_INVALID_CHUNK_SIZE"},
    {kChunked + "1 \r\n", kChunkedHead + "!HPE_INVALID_CHUNK_SIZE"},
    {kChunked + "10000000000000000\r\n", kChunkedHead + "!HPE_INVALID_CHUNK_SIZE"},
    {kChunked + "1;a=\"\r\n", kChunkedHead + "!HPE_STRICT"},
    {kChunked + "1\r\nab\r\n", kChunkedHead + "a!HPE_STRICT"},
    {kChunked + "1\r\na", kChunkedHead + "a!HPE_INVALID_EOF_STATE"},
};

const std::vector<Sample> kResponses = {
    {"HTTP/1.1 200 All good\r\nContent-Length: 2\r\n\r\nhi", "200 All good[Content-Length=2]hi;"},
    {"HTTP/1.1 100\r\n\r\nHTTP/1.1 204 \r\nContent-Length: 2\r\n\r\n",
     "100 ;204 [Content-Length=2];"},
    {"HTTP/1.1 200 OK\r\n\r\nto the end", "200 OKto the end."},
    {"HTTP/1.1 20 OK\r\n\r\n", "!HPE_INVALID_STATUS"},
    {"HTTP/1\r\n\r\n", "!HPE_INVALID_VERSION"},
    {"SSH-2.0", "!HPE_INVALID_CONSTANT"},
};

void expect_at_every_split(const std::vector<Sample>& samples, Parser::Options options) {
  for (const auto& [text, expected] : samples) {
    const std::string_view input = text;
    for (size_t split = 0; split < input.size(); split++) {
      ASSERT_EQ(transcript({input.substr(0, split), input.substr(split)}, options), expected)
          << input << split;
    }
  }
}

TEST(HttpParser, ReadsRequestsTheSameWhereverTheyAreSplit) { expect_at_every_split(kRequests, {}); }

TEST(HttpParser, ReadsResponsesTheSameWhereverTheyAreSplit) {
  expect_at_every_split(kResponses, {.is_request = false});
}

TEST(HttpParser, CountsTheTargetNamesAndValuesTowardsTheLimit) {
  expect_at_every_split({{"GET /ab HTTP/1.1\r\nabc: def\r\n\r\n", "GET /ab[abc=def];"},
                         {"GET /ab HTTP/1.1\r\nabc: defg\r\n\r\n", "!HPE_HEADER_OVERFLOW"},
                         {"GET /0123456789012345678901234567890123456789", "!HPE_HEADER_OVERFLOW"}},
                        {.max_head_size = 10});
}

TEST(HttpParser, ReadsDamagedMessagesTheSameByteByByte) {
  std::mt19937 random(7);
  constexpr std::string_view kTroublesome = "\r\n :;,\t0aF\"\\/\x7f";
  for (int round = 0; round < 5000; round++) {
    const bool is_request = round % 4 != 0;
    const auto& samples = is_request ? kRequests : kResponses;
    std::string input = samples[random() % samples.size()].input;
    input.replace(random() % input.size(), random() % 3, random() % 3,
                  kTroublesome[random() % kTroublesome.size()]);
    std::vector<std::string_view> bytes;
    bytes.reserve(input.size());
    for (const char& byte : input) bytes.emplace_back(&byte, 1);
    const Parser::Options options{.is_request = is_request,
                                  .max_head_size = 20 + static_cast<uint32_t>(random() % 60)};
    ASSERT_EQ(transcript(bytes, options), transcript({input}, options)) << input;
  }
}

TEST(HttpSyntax, FindsEveryKnownFieldInAnyCase) {
  for (size_t id = 1; id < known_field_names().size(); id++) {
    std::string name(known_field_names()[id]);
    name[0] = static_cast<char>(std::toupper(name[0]));
    EXPECT_EQ(find_field(name), static_cast<FieldId>(id)) << name;
  }
  EXPECT_EQ(find_field("hoSt2"), FieldId::kUnknown);
}

}  // namespace
}  // namespace gyre::http
