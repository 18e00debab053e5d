#include "connection/serving_host.h"

#include <v8-debug.h>
#include <v8-statistics.h>

#include "connection/message_reader.h"
#include "connection/request_tracker.h"
#include "connection/served_port.h"
#include "serve/log.h"

namespace gyre::connection {
namespace {

// The name by which lib/ calls a native function, such as "fs.read".
std::string export_name(v8::FunctionCallback callback) {
  if (!callback) return {};
  for (const auto& [name, binding] : engine::Binding::all()) {
    for (const engine::Export& entry : binding->exports()) {
      if (entry.callback == callback) return std::string(name) + "." + std::string(entry.name);
    }
  }
  return {};
}

std::string describe_frame(v8::Isolate* isolate, v8::Local<v8::StackFrame> frame) {
  const auto text = [&](v8::Local<v8::String> given) {
    return given.IsEmpty() ? "" : engine::from_js<std::string>(isolate, given).value_or("");
  };
  const std::string function = text(frame->GetFunctionName());
  const std::string script = text(frame->GetScriptNameOrSourceURL());
  const std::string place = (script.empty() ? "<anonymous>" : script) + ":" +
                            std::to_string(frame->GetLineNumber()) + ":" +
                            std::to_string(frame->GetColumn());
  return serve::printable("at " + (function.empty() ? place : function + " (" + place + ")"));
}

}  // namespace

ServingHost::ServingHost(runtime::Realm& realm, serve::Membership& membership)
    : realm_(realm),
      membership_(membership),
      mailbox_(realm.loop().mailbox()),
      registry_(membership.settings(), membership.table(), membership.process(),
                realm.loop().poller().fd(), [this] { post([this] { collect_from_sentinel(); }); }),
      watchdog_(registry_, watchdog_hooks()),
      reporter_(realm, membership, watchdog_hooks().native_call),
      sentinel_(registry_, watchdog_, io::heartbeat, membership, sentinel_hooks()) {
  realm.state<ServingHost*>() = this;
  sample_heap();
}

serve::StallWatchdog::Hooks ServingHost::watchdog_hooks() {
  return {
      .request_stack =
          [this] {
            realm_.isolate()->RequestInterrupt(
                [](v8::Isolate*, void* host) { static_cast<ServingHost*>(host)->capture_stack(); },
                this);
          },
      .native_call = [&running = engine::running_export] { return export_name(running); },
      .publish = [this](const serve::Stall& stall) { membership_.publish(stall); },
      .leave_for_good = [this] { leave_for_good(); },
  };
}

serve::Sentinel::Hooks ServingHost::sentinel_hooks() {
  return {
      .on_standing = [this] { post([this] { follow_standing(); }); },
      .every_tick =
          [this](uint64_t beat, serve::Millis duration, serve::Millis running) {
            reporter_.observe(beat, duration);
            tracer_.observe(beat, running);
          },
      .every_second =
          [this] {
            if (membership_.settings().metrics) post([this] { sample_heap(); });
          },
  };
}

void ServingHost::follow_standing() {
  // The phase is read first: the supervisor allows the ports before it moves the phase on.
  const serve::Phase phase = registry_.process().phase();
  for_each_port(&ServedPort::accept_if_allowed);
  if (phase <= serve::Phase::kServing || std::exchange(was_told_to_leave_, true)) return;
  if (on_told_to_leave_) realm_.enter(on_told_to_leave_, phase == serve::Phase::kRetiring);
}

void ServingHost::leave_for_good() {
  const bool is_first = registry_.process().enter(serve::Phase::kExiting);
  registry_.evacuate(std::bind_front(&serve::Membership::send_overflow, &membership_));
  if (is_first) membership_.announce(serve::Progress::kExiting);
}

void ServingHost::add_port(runtime::ResourceId id) {
  ports_.push_back(id);
  if (ports_.size() == 1 && !membership_.settings().wait_ready) sentinel_.ready_after_this_round();
}

void ServingHost::remove_port(runtime::ResourceId id) {
  std::erase(ports_, id);
  // A program that listened only to find a free port has not started.
  if (ports_.empty() && !membership_.settings().wait_ready) sentinel_.cancel_readiness();
}

void ServingHost::for_each_port(void (ServedPort::*step)()) {
  // A copy: a step runs scripts, which may open and close ports.
  for (const runtime::ResourceId id : std::vector(ports_)) {
    if (auto* port = dynamic_cast<ServedPort*>(realm_.resources().find(id))) (port->*step)();
  }
}

std::tuple<bool, uint32_t, double> ServingHost::track_requests(MessageReader& reader,
                                                               Connection& connection,
                                                               bool as_accepted) {
  const io::Stream& stream = connection.stream();
  std::shared_ptr<serve::TrackedConnection> tracked = registry_.find(stream.fd());
  if (!tracked) return {};
  const bool is_shared = tracked->port().id >= 0;
  const serve::History history = tracked->history();
  // Only the socket and its TLS go to another loop, so nothing else may hold any of its state.
  const bool has_filter = typeid(stream) != typeid(io::FdStream);
  const bool movable = as_accepted && tracked->speaks_http() && reader.is_attached_to(connection) &&
                       has_filter == tracked->is_encrypted() &&
                       stream.bytes_read() + stream.bytes_written() == 0;
  reader.track(std::make_unique<RequestTracker>(*this, std::move(tracked), movable));
  return {movable && is_shared, history.requests,
          std::max<double>(sentinel_.time() - history.quiet_since, 0)};
}

void ServingHost::collect_from_sentinel() {
  for (const std::shared_ptr<serve::TrackedConnection>& tracked : registry_.take_gone()) {
    if (io::Task on_gone = std::exchange(tracked->on_gone, nullptr)) on_gone();
  }
  for_each_port(&ServedPort::admit_parked);
}

void ServingHost::sample_heap() {
  v8::HeapStatistics heap;
  realm_.isolate()->GetHeapStatistics(&heap);
  registry_.process().heap_bytes = heap.used_heap_size();
}

void ServingHost::capture_stack() {
  constexpr int kMostFrames = 12;
  v8::Isolate* isolate = realm_.isolate();
  const v8::HandleScope scope(isolate);
  const auto stack =
      v8::StackTrace::CurrentStackTrace(isolate, kMostFrames, v8::StackTrace::kDetailed);
  std::string frames;
  for (int i = 0; i < stack->GetFrameCount(); i++) {
    frames += (i > 0 ? "\n" : "") + describe_frame(isolate, stack->GetFrame(isolate, i));
  }
  watchdog_.offer_stack(io::heartbeat.beats(), std::move(frames));
}

}  // namespace gyre::connection
