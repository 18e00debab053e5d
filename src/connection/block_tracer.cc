#include "connection/block_tracer.h"

#include <format>

#include "serve/routes/first_blocks.h"
#include "serve/topics.h"

namespace gyre::connection {
namespace {

// Work that goes on for this long after a response may still be that request's.
constexpr double kAfterwards = 1000;

bool is_wanted(const serve::Membership& membership) {
  const serve::Settings& settings = membership.settings();
  return membership.supervisor_fd() >= 0 && !settings.sticky &&
         (settings.bulkheads || !settings.slow_routes.empty());
}

}  // namespace

BlockTracer::BlockTracer(runtime::Realm& realm, serve::Membership& membership)
    : realm_(realm),
      membership_(membership),
      is_wanted_(is_wanted(membership)),
      blame_([&membership, first_blocks = serve::FirstBlocks(), routes = serve::RouteList(),
              version = uint32_t{0}](const serve::Block& block) mutable {
        membership.table().routes().refresh(routes, version);
        if (first_blocks.excuses(block, routes)) return;
        membership.tell(std::format("{}\n{} {} {}", serve::topic::kBlock,
                                    block.is_new ? "new" : "more", block.duration, block.request));
      }) {}

bool BlockTracer::trace(v8::Local<v8::Object> key) {
  key_.Reset(realm_.isolate(), key);
  return is_wanted_;
}

void BlockTracer::observe(uint64_t beat, serve::Millis running) {
  const bool counts = is_wanted_ && membership_.process().phase() == serve::Phase::kServing;
  if (!counts || !blame_.observe(beat, running)) return;
  realm_.isolate()->RequestInterrupt(
      [](v8::Isolate*, void* self) { static_cast<BlockTracer*>(self)->sample(); }, this);
}

void BlockTracer::sample() {
  const uint64_t beat = io::heartbeat.beats();
  blame_.on_sample(beat, find_suspect(blame_.running_time(beat)));
  if (std::exchange(will_settle_, true)) return;
  realm_.loop().mailbox()->post([this] {
    will_settle_ = false;
    blame_.settle();
  });
}

// A context is a list of links (lib/core/async/local-storage.ts). A link and a mark have all these
// properties as plain values, so no script runs here.
serve::Blame::Suspect BlockTracer::find_suspect(serve::Millis running) const {
  v8::Isolate* isolate = realm_.isolate();
  const v8::HandleScope scope(isolate);
  const auto member = [&](engine::Value object, const char* name) {
    const auto key = v8::String::NewFromUtf8(isolate, name).ToLocalChecked();
    engine::Value value = v8::Undefined(isolate);
    if (!object->IsObject()) return value;
    return object.As<v8::Object>()->Get(realm_.context(), key).FromMaybe(value);
  };
  engine::Value link = isolate->GetContinuationPreservedEmbedderDataV2().As<v8::Value>();
  while (link->IsObject() && key_ != member(link, "storage")) link = member(link, "next");
  const engine::Value mark = member(link, "store");
  if (!mark->IsObject()) return {};

  const auto text = [&](const char* name) {
    return engine::from_js<std::string>(isolate, member(mark, name)).value_or("");
  };
  serve::Blame::Suspect suspect{mark.As<v8::Object>()->GetIdentityHash()};
  const double answered = engine::from_js<double>(isolate, member(mark, "answeredAt")).value_or(0);
  // How long before this callback began.
  const double age = answered == 0 ? 0 : realm_.now() - static_cast<double>(running) - answered;
  suspect.is_doubtful = age > 0;
  if (age < kAfterwards) suspect.request = text("method") + ' ' + text("target");
  return suspect;
}

}  // namespace gyre::connection
