#include <gtest/gtest.h>

#include <format>
#include <ranges>
#include <string>

#include "http/h2/session.h"

namespace gyre::http::h2 {
namespace {

using namespace std::literals;

constexpr uint8_t kEnd = NGHTTP2_FLAG_END_STREAM;
const std::string kTarget = ":scheme=http|:path=/|:authority=a";
const std::string kPost = ":method=POST|" + kTarget;
const std::string kConnect = ":method=CONNECT|:authority=a";

std::string number(uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

std::string frame(uint8_t type, uint8_t flags, StreamId id, const std::string& payload = "") {
  return number(payload.size()).substr(1) + static_cast<char>(type) + static_cast<char>(flags) +
         number(id) + payload;
}

// "name=value|name=value" as HPACK's literals.
std::string literals(std::string_view fields) {
  std::string block;
  for (const auto part : std::views::split(fields, '|')) {
    const std::string_view field(part);
    const std::string_view name = field.substr(0, field.find('='));
    block += '\0';
    for (const std::string_view text : {name, field.substr(name.size() + 1)}) {
      block.append(1, static_cast<char>(text.size())).append(text);
    }
  }
  return block;
}

std::string headers(StreamId id, std::string_view fields, uint8_t flags = 0) {
  return frame(NGHTTP2_HEADERS, flags | NGHTTP2_FLAG_END_HEADERS, id, literals(fields));
}

std::string cancel(StreamId id) { return frame(NGHTTP2_RST_STREAM, 0, id, number(NGHTTP2_CANCEL)); }

// A session, and what has become of it.
struct Subject {
  explicit Subject(bool is_server) : session({.is_server = is_server}) {
    session.send_settings(as_bytes("\0\x08\0\0\0\1"sv));  // Extended CONNECT.
    receive((is_server ? NGHTTP2_CLIENT_MAGIC : "") + frame(NGHTTP2_SETTINGS, 0, 0));
  }

  void receive(const std::string& bytes) {
    session.receive(as_bytes(bytes), now);
    settle();
  }

  void settle() {
    ByteBuffer out;
    session.produce(out, SIZE_MAX);
    for (const Event& event : std::exchange(session.events(), {})) {
      failed |= event.type == EventType::kFault;
      draining |= event.type == EventType::kTooManyResets;
      if (event.type == EventType::kHeaders || event.type == EventType::kPushPromise) {
        fields = event.payload.text();
      }
      if (event.type == EventType::kEnd ||
          (event.type == EventType::kHeaders && (event.code & kEnd))) {
        last_whole = event.stream;
      }
    }
  }

  StreamId request(std::string_view method = "GET") {
    const StreamId id = session.request(std::format(":method\n{}\n:authority\na\n", method), true);
    settle();
    return id;
  }

  Session session;
  Clock::time_point now = Clock::time_point() + 1h;
  std::string fields;
  StreamId last_whole = 0;
  bool failed = false;
  bool draining = false;
};

// Each part is a header block if it has a '=', and else DATA. The last ends the stream.
using Parts = std::vector<std::string>;

// Whether the message is taken. Either way the next one must be.
bool takes(const Parts& parts, std::string_view answers = "") {
  const bool is_server = answers.empty();
  Subject subject(is_server);
  if (!is_server) {
    subject.request(answers);
    subject.request();
  }
  std::string bytes;
  for (const std::string& part : parts) {
    const uint8_t flags = &part == &parts.back() ? kEnd : 0;
    bytes += part.contains('=') ? headers(1, part, flags) : frame(NGHTTP2_DATA, flags, 1, part);
  }
  subject.receive(bytes);
  const bool taken = subject.last_whole == 1;
  subject.receive(headers(3, is_server ? kPost : ":status=200", kEnd));
  EXPECT_TRUE(subject.last_whole == 3 && !subject.failed) << parts[0];
  return taken;
}

TEST(Http2Message, WellFormedRequestsAreTaken) {
  for (const Parts& parts : std::vector<Parts>{
           {kPost},
           {kPost + "|content-length=003|te=Trailers|host=b", "a", "bc", "sum=1"},
           {":method=OPTIONS|:scheme=HTTPS|:path=*|host=a"},
           {":method=GET|:scheme=x+y|:path=rootless|:authority=user@a"},
           {kConnect + "|content-length=0", "bytes"},
           {":method=CONNECT|:protocol=websocket|" + kTarget, "bytes"},
       }) {
    EXPECT_TRUE(takes(parts)) << parts[0];
  }
}

TEST(Http2Message, MalformedRequestsFailAlone) {
  for (const Parts& parts : std::vector<Parts>{
           {kTarget},
           {":method=G T|" + kTarget},
           {":method=GET|:path=/|:authority=a"},
           {":method=GET|:scheme=http|:authority=a"},
           {":method=GET|:scheme=http|:path=/"},
           {":method=GET|:scheme=1|:path=/|:authority=a"},
           {":method=GET|:scheme=http|:path=|:authority=a"},
           {":method=GET|:scheme=http|:path=*|:authority=a"},
           {":method=GET|:scheme=http|:path=/ b|:authority=a"},
           {":method=GET|:scheme=http|:path=/|:authority=a/b"},
           {":method=GET|:scheme=http|:path=/|:authority=user@a"},
           {"a=1|" + kPost},
           {"(=dropped|" + kPost},
           {":method=CONNECT|host=a"},
           {kConnect + "|:path=/"},
           {kConnect + "|:protocol=websocket"},
           {kConnect, "bytes", "sum=1"},
           {kPost + "|content-length=3", "ab"},
           {kPost + "|content-length=3", "ab", "cd"},
           {kPost + "|content-length=3", "ab", "sum=1"},
           {kPost + "|content-length=0|content-length=0"},
           {kPost, "sum=1", ""},
           {kPost, ":path=/"},
           {kPost, "content-length=0"},
       }) {
    EXPECT_FALSE(takes(parts)) << parts[0];
  }
  for (const std::string_view field : {":path=/"sv,
                                       ":status=200"sv,
                                       ":other=1"sv,
                                       ":protocol=websocket"sv,
                                       "Upper=1"sv,
                                       "=1"sv,
                                       "a b=1"sv,
                                       "a:b=1"sv,
                                       "a=1\n2"sv,
                                       "a=1\r"sv,
                                       "a=\0"sv,
                                       "connection=close"sv,
                                       "keep-alive=1"sv,
                                       "proxy-connection=1"sv,
                                       "transfer-encoding=chunked"sv,
                                       "upgrade=1"sv,
                                       "te=gzip"sv,
                                       "host="sv,
                                       "host=a|host=a"sv,
                                       "content-length=1"sv,
                                       "content-length="sv,
                                       "content-length=+0"sv,
                                       "content-length=0,0"sv,
                                       "content-length=18446744073709551616"sv}) {
    EXPECT_FALSE(takes({kPost + "|" + std::string(field)})) << field;
  }
}

TEST(Http2Message, AFieldThatIsOnlyUntidyIsDropped) {
  Subject server(true);
  server.receive(headers(1, kConnect + "|a= 1|b(=1|c=\1|d=kept"));
  EXPECT_EQ(server.fields, ":method\nCONNECT\n:authority\na\nd\nkept\n");
}

TEST(Http2Message, ResponsesAreCheckedAgainstTheirRequest) {
  EXPECT_TRUE(takes({":status=103", ":status=200|content-length=2", "ab", "sum=1"}, "GET"));
  EXPECT_TRUE(takes({":status=204|content-length=0"}, "GET"));
  EXPECT_TRUE(takes({":status=304|content-length=9"}, "GET"));
  EXPECT_TRUE(takes({":status=200|content-length=9"}, "HEAD"));
  EXPECT_TRUE(takes({":status=200|content-length=1", "bytes"}, "CONNECT"));
  EXPECT_FALSE(takes({":status=403|content-length=1", "bytes"}, "CONNECT"));
  EXPECT_FALSE(takes({":status=200", "body"}, "HEAD"));
  for (const Parts& parts : std::vector<Parts>{
           {"a=1"},
           {":status=20"},
           {":status=099"},
           {":status=2x0"},
           {":status=200|:status=200"},
           {":status=200|:path=/"},
           {":status=103"},
           {":status=103", "body"},
           {":status=101", ":status=200"},
           {":status=100|content-length=0", ":status=200"},
           {":status=200", ":status=200"},
           {":status=200|content-length=1"},
           {":status=204|content-length=1"},
           {":status=204", "body"},
           {":status=304", "body"},
       }) {
    EXPECT_FALSE(takes(parts, "GET")) << parts[0];
  }
}

TEST(Http2Message, OnlyASafeRequestWithNoBodyMayBePromised) {
  for (const auto& [fields, is_valid] : {std::pair{":method=HEAD|" + kTarget, true},
                                         {kPost, false},
                                         {":method=GET|:path=/", false},
                                         {":method=GET|" + kTarget + "|content-length=1", false}}) {
    Subject client(false);
    client.request();
    client.receive(
        frame(NGHTTP2_PUSH_PROMISE, NGHTTP2_FLAG_END_HEADERS, 1, number(2) + literals(fields)));
    client.receive(headers(2, ":status=200|content-length=5", kEnd));
    EXPECT_EQ(client.last_whole == 2, is_valid) << fields;
    client.receive(headers(1, ":status=200", kEnd));
    EXPECT_TRUE(client.last_whole == 1 && !client.failed) << fields;
  }
}

TEST(Http2Session, AHeldResponseIsNeitherWrittenNorClosed) {
  Subject server(true);
  Session& session = server.session;
  server.receive(headers(1, kPost));
  session.respond(1, ":status\n200\n", false);
  session.write(1, {as_bytes("body")});
  session.finish(1, false);
  ByteBuffer out;
  session.produce(out, SIZE_MAX);
  session.hold_write_events();
  session.receive(as_bytes(frame(NGHTTP2_DATA, kEnd, 1)));
  const auto take_events = [&] {
    std::vector<EventType> types;
    for (const Event& event : std::exchange(session.events(), {})) types.push_back(event.type);
    return types;
  };
  using enum EventType;
  EXPECT_EQ(take_events(), std::vector{kEnd});
  session.release_write_events();
  EXPECT_EQ(take_events(), (std::vector{kWritten, kAnsweredEarly, kClosed}));
}

constexpr StreamId kMany = 10'000;

TEST(Http2Floods, FramesThatCrossACancelAreNoFlood) {
  Subject client(false);
  for (int i = 0; i < kMany; i++) {
    const StreamId id = client.request();
    client.session.reset(id, NGHTTP2_CANCEL);
    client.settle();
    std::string late = headers(id, ":status=200");
    for (int j = 0; j < 30; j++) late += frame(NGHTTP2_DATA, 0, id, "x");
    client.receive(late + headers(id, "sum=1", kEnd) + cancel(id));
  }
  EXPECT_FALSE(client.failed);
}

TEST(Http2Floods, CancelsOfAnsweredOrSlowRequestsAreNoFlood) {
  for (const bool answers : {true, false}) {
    Subject server(true);
    for (StreamId id = 1; id < kMany; id += 200) {
      std::string cancels;
      for (StreamId each = id; each < id + 200; each += 2) {
        server.receive(headers(each, kPost));
        if (answers) server.session.respond(each, ":status\n200\n", false);
        cancels += cancel(each);
      }
      server.settle();
      if (!answers) server.now += 100ms;
      server.receive(cancels);
    }
    EXPECT_FALSE(server.failed || server.draining);
  }
}

TEST(Http2Floods, FaultsAmongAnswersAreNoFlood) {
  Subject server(true);
  for (StreamId id = 1; id < kMany; id += 4) {
    server.receive(headers(id, "a=1", kEnd) + headers(id + 2, kPost, kEnd));
    server.session.respond(id + 2, ":status\n200\n", true);
  }
  EXPECT_FALSE(server.failed);
}

TEST(Http2Floods, RapidResetsStopNewStreamsAndSpareOpenOnes) {
  Subject server(true);
  server.receive(headers(1, kPost));
  StreamId id = 3;
  for (; id < kMany && !server.draining; id += 2) {
    server.receive(headers(id, kPost));
    server.receive(cancel(id));
  }
  EXPECT_EQ(id, 3 + 2 * 1001);
  server.receive(headers(id, kPost, kEnd));
  EXPECT_EQ(server.last_whole, 0);
  server.receive(frame(NGHTTP2_DATA, kEnd, 1));
  EXPECT_TRUE(server.last_whole == 1 && !server.failed);
}

TEST(Http2Floods, FloodsEndTheSession) {
  using Flood = std::string (*)(StreamId);
  for (const Flood flood : std::initializer_list<Flood>{
           [](StreamId id) { return headers(id, kPost) + cancel(id); },
           [](StreamId id) { return headers(id, kPost) + headers(id, "no-end=1"); },
           [](StreamId id) {
             return headers(id, kPost + "|content-length=0") + frame(NGHTTP2_DATA, 0, id, "x");
           },
           [](StreamId id) {
             return headers(id, kPost) + frame(NGHTTP2_WINDOW_UPDATE, 0, id, number(0));
           },
           [](StreamId id) { return headers(id, kPost, kEnd) + frame(NGHTTP2_DATA, 0, id, "x"); },
           [](StreamId) { return frame(NGHTTP2_DATA, 0, 1); },
           [](StreamId) { return frame(NGHTTP2_DATA, 0, 1, std::string(100, 'x')); },
           [](StreamId) { return cancel(1); },
           [](StreamId id) { return frame(NGHTTP2_PRIORITY, 0, id, number(0) + "x"); },
           [](StreamId) { return frame(0x77, 0, 0); },
       }) {
    Subject server(true);
    server.receive(headers(1, kPost) + cancel(1));
    for (StreamId id = 3; id < kMany && !server.failed; id += 2) server.receive(flood(id));
    EXPECT_TRUE(server.failed) << testing::PrintToString(flood(3));
  }
}

}  // namespace
}  // namespace gyre::http::h2
