#include "runtime/diagnostics/stack_profile.h"

#include <uv.h>
#include <v8-debug.h>

#include "engine/strings.h"

namespace gyre::runtime {
namespace {

constexpr int kMostFrames = 255;

int64_t microseconds() { return static_cast<int64_t>(uv_hrtime() / 1000); }

}  // namespace

StackProfile::StackProfile() : start_time_(microseconds()) {}

bool StackProfile::sample(v8::Isolate* isolate) {
  const v8::HandleScope scope(isolate);
  const auto text = [&](v8::Local<v8::String> given) {
    return given.IsEmpty() ? std::string() : engine::to_utf8(isolate, given);
  };
  const auto stack =
      v8::StackTrace::CurrentStackTrace(isolate, kMostFrames, v8::StackTrace::kDetailed);
  size_t node = stack->GetFrameCount() > 0 ? 0 : child_of(0, {.name = "(idle)"});
  for (int i = stack->GetFrameCount(); i-- > 0;) {
    const v8::Local<v8::StackFrame> frame = stack->GetFrame(isolate, i);
    node = child_of(node, {text(frame->GetFunctionName()), frame->GetScriptId(),
                           text(frame->GetScriptNameOrSourceURL()), frame->GetLineNumber(),
                           frame->GetColumn()});
  }
  nodes_[node].hits++;
  samples_.push_back({node, microseconds()});
  return stack->GetFrameCount() > 0;
}

// A frame does not say where its function begins, so only the line tells nameless ones apart.
size_t StackProfile::child_of(size_t parent, Node node) {
  const auto [place, is_new] = places_.try_emplace(
      {parent, node.name, node.script, node.name.empty() ? node.line : 0}, nodes_.size());
  if (is_new) {
    nodes_[parent].children.push_back(place->second);
    nodes_.push_back(std::move(node));
  }
  return place->second;
}

}  // namespace gyre::runtime
