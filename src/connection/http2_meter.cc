#include "connection/http2_meter.h"

#include "connection/serving_host.h"
#include "serve/words.h"

namespace gyre::connection {

Http2Meter::Http2Meter(ServingHost& host)
    : host_(host), meter_(host.registry().loop_record(), host.registry().process()) {
  host_.registry().process().http2_sessions++;
}

Http2Meter::~Http2Meter() {
  for (const auto& [id, request] : requests_) end(request);
  host_.registry().process().http2_sessions--;
}

void Http2Meter::on_event(const http::h2::Event& event) {
  if (event.type == http::h2::EventType::kHeaders) {
    // Trailers come as headers too.
    if (requests_.try_emplace(event.stream, host_.sentinel().time()).second) meter_.begin();
  } else if (event.type == http::h2::EventType::kClosed) {
    if (const auto request = requests_.extract(event.stream)) end(request.mapped());
  }
}

void Http2Meter::on_response(http::h2::StreamId id, std::string_view fields) {
  const auto request = requests_.find(id);
  // The status is the first field, since a response has no other pseudo-header.
  serve::take_until(fields, '\n');
  if (request != requests_.end())
    request->second.status = serve::parse_number<int>(serve::take_until(fields, '\n')).value_or(0);
}

void Http2Meter::end(const Request& request) {
  if (request.status == 0) return meter_.abandon();
  meter_.answer(request.status, host_.sentinel().time() - request.began);
  host_.registry().loop_record().http2_requests++;
}

}  // namespace gyre::connection
