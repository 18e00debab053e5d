#include "connection/http2_meter.h"

#include <algorithm>

#include "connection/serving_host.h"
#include "io/heartbeat.h"
#include "io/record_source.h"
#include "serve/words.h"

namespace gyre::connection {
namespace {

using http::h2::EventType;

constexpr std::string_view kRefusal = ":status\n503\nretry-after\n1\n";
// gRPC's clients take a 503 for UNAVAILABLE, which is status 14, and may try again.
constexpr std::string_view kGrpcRefusal =
    ":status\n503\nretry-after\n1\ncontent-type\napplication/grpc\n"
    "grpc-status\n14\ngrpc-message\nThe server is overloaded\n";

// Empty if there is none.
std::string_view value_of(std::string_view wanted, std::string_view fields) {
  while (!fields.empty()) {
    const std::string_view name = serve::take_until(fields, '\n');
    const std::string_view value = serve::take_until(fields, '\n');
    if (name == wanted) return value;
  }
  return {};
}

}  // namespace

Http2Meter::Http2Meter(ServingHost& host, http::h2::Session& session)
    : host_(host), session_(session), meter_(host.sentinel(), host.registry()) {
  host_.registry().process().http2_sessions++;
}

Http2Meter::~Http2Meter() {
  for (auto& [id, request] : requests_) end(request);
  host_.registry().process().http2_sessions--;
}

bool Http2Meter::screen(const http::h2::Event& event) {
  auto found = requests_.find(event.stream);
  if (found == requests_.end()) {
    if (event.type != EventType::kHeaders) return true;
    found = requests_.try_emplace(event.stream).first;
    begin(event.stream, found->second, event.payload.text());
  }
  const bool is_refused = found->second.metered.is_refused;
  if (event.type == EventType::kClosed) {
    end(found->second);
    requests_.erase(found);
  } else if (is_refused && event.type == EventType::kAnsweredEarly) {
    session_.reset(event.stream, NGHTTP2_NO_ERROR);  // Stops the body (RFC 9113, 8.1).
  }
  return !is_refused;
}

void Http2Meter::begin(http::h2::StreamId id, Request& request, std::string_view fields) {
  meter_.begin(request.metered, value_of(":method", fields), value_of(":path", fields), true);
  if (!request.metered.is_refused) return;
  const bool is_grpc = value_of("content-type", fields).starts_with("application/grpc");
  session_.respond(id, is_grpc ? kGrpcRefusal : kRefusal, true);
}

void Http2Meter::after(const http::h2::Event& event) {
  const bool ends_request =
      event.type == EventType::kEnd ||
      (event.type == EventType::kHeaders && (event.code & NGHTTP2_FLAG_END_STREAM) != 0);
  if (!ends_request) return;
  if (const auto found = requests_.find(event.stream); found != requests_.end())
    meter_.await_response(found->second.metered);
}

void Http2Meter::on_response(http::h2::StreamId id, std::string_view fields) {
  const auto found = requests_.find(id);
  if (found == requests_.end()) return;
  // The status is the first field, since a response has no other pseudo-header.
  serve::take_until(fields, '\n');
  found->second.status = serve::parse_number<int>(serve::take_until(fields, '\n')).value_or(0);
  meter_.begin_response(found->second.metered);
}

void Http2Meter::begin_batch(const io::Stream* source) {
  last_output_ = host_.sentinel().time();
  const uint64_t round = io::heartbeat.rounds();
  if (host_.registry().settings().shed == 0 || round == counted_round_) return;
  const size_t heads =
      std::ranges::count(session_.events(), EventType::kHeaders, &http::h2::Event::type);
  if (heads == 0) return;
  counted_round_ = round;
  // Requests that were sent at different times are in different records of TLS.
  const auto* records = dynamic_cast<const io::RecordSource*>(source);
  host_.sentinel().shedder().note_batch(heads + (records ? records->records_in_hand() : 0));
}

bool Http2Meter::is_output_overdue() {
  constexpr serve::Millis kLongestHold = 8;
  if (host_.sentinel().time() - last_output_ < kLongestHold) return false;
  last_output_ = host_.sentinel().time();
  return true;
}

void Http2Meter::end(Request& request) {
  meter_.end(request.metered, request.status);
  if (request.status != 0) host_.registry().loop_record().http2_requests++;
}

}  // namespace gyre::connection
