#include "runtime/diagnostics/profile_json.h"

#include <format>
#include <utility>
#include <vector>

#include "engine/strings.h"

namespace gyre::runtime {
namespace {

std::string json_text(std::string_view text) {
  std::string json = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || static_cast<uint8_t>(c) < ' ') {
      json += std::format("\\u{:04x}", static_cast<int>(c));
    } else {
      json += c;
    }
  }
  return json + '"';
}

// V8 counts lines and columns from 1, and the protocol from 0.
std::string call_frame(std::string_view name, int script, std::string_view url, int line,
                       int column) {
  return std::format(R"("callFrame":{{"functionName":{},"scriptId":"{}","url":{},)"
                     R"("lineNumber":{},"columnNumber":{}}})",
                     json_text(name), script, json_text(url), line - 1, column - 1);
}

template <class Describe>
std::string list(size_t count, Describe describe) {
  std::string json = "[";
  for (size_t i = 0; i < count; i++) {
    if (i > 0) json += ',';
    json += std::format("{}", describe(static_cast<int>(i)));
  }
  return json + ']';
}

std::string cpu_node(const v8::CpuProfileNode& node) {
  std::vector<v8::CpuProfileNode::LineTick> ticks(node.GetHitLineCount());
  node.GetLineTicks(ticks.data(), ticks.size());
  return std::format(
      R"({{"id":{},{},"hitCount":{},"children":{},"positionTicks":{}}})", node.GetNodeId(),
      call_frame(node.GetFunctionNameStr(), node.GetScriptId(), node.GetScriptResourceNameStr(),
                 node.GetLineNumber(), node.GetColumnNumber()),
      node.GetHitCount(),
      list(node.GetChildrenCount(), [&](int i) { return node.GetChild(i)->GetNodeId(); }),
      list(ticks.size(), [&](int i) {
        return std::format(R"({{"line":{},"ticks":{}}})", ticks[i].line, ticks[i].hit_count);
      }));
}

std::string cpu_profile(std::string_view nodes, int64_t start, int64_t end,
                        std::string_view samples, std::string_view deltas) {
  return std::format(R"({{"nodes":{},"startTime":{},"endTime":{},"samples":{},"timeDeltas":{}}})",
                     nodes, start, end, samples, deltas);
}

void append_heap_node(v8::Isolate* isolate, const v8::AllocationProfile::Node& node,
                      std::string& json) {
  size_t size = 0;
  for (const auto& allocation : node.allocations) size += allocation.size * allocation.count;
  json += std::format(
      R"({{"selfSize":{},"id":{},{},"children":[)", size, node.node_id,
      call_frame(engine::to_utf8(isolate, node.name), node.script_id,
                 engine::to_utf8(isolate, node.script_name), node.line_number, node.column_number));
  for (const auto* child : node.children) {
    if (child != node.children.front()) json += ',';
    append_heap_node(isolate, *child, json);
  }
  json += "]}";
}

}  // namespace

std::string to_json(const v8::CpuProfile& profile) {
  std::vector<const v8::CpuProfileNode*> nodes{profile.GetTopDownRoot()};
  for (size_t at = 0; at < nodes.size(); at++) {
    for (int i = 0; i < nodes[at]->GetChildrenCount(); i++) nodes.push_back(nodes[at]->GetChild(i));
  }
  const auto time_since_last = [&](int i) {
    return profile.GetSampleTimestamp(i) -
           (i == 0 ? profile.GetStartTime() : profile.GetSampleTimestamp(i - 1));
  };
  return cpu_profile(
      list(nodes.size(), [&](int i) { return cpu_node(*nodes[i]); }), profile.GetStartTime(),
      profile.GetEndTime(),
      list(profile.GetSamplesCount(), [&](int i) { return profile.GetSample(i)->GetNodeId(); }),
      list(profile.GetSamplesCount(), time_since_last));
}

std::string to_json(const StackProfile& profile) {
  const auto& nodes = profile.nodes();
  const auto& samples = profile.samples();
  const auto describe = [&](int i) {
    const auto& [name, script, url, line, column, hits, children] = nodes[i];
    return std::format(R"({{"id":{},{},"hitCount":{},"children":{}}})", i + 1,
                       call_frame(name, script, url, line, column), hits,
                       list(children.size(), [&](int child) { return children[child] + 1; }));
  };
  const auto time_of = [&](int i) { return i < 0 ? profile.start_time() : samples[i].time; };
  return cpu_profile(list(nodes.size(), describe), profile.start_time(),
                     time_of(static_cast<int>(samples.size()) - 1),
                     list(samples.size(), [&](int i) { return samples[i].node + 1; }),
                     list(samples.size(), [&](int i) { return time_of(i) - time_of(i - 1); }));
}

std::string to_json(v8::Isolate* isolate, v8::AllocationProfile& profile) {
  const auto& samples = profile.GetSamples();
  std::string json =
      R"({"samples":)" + list(samples.size(), [&](int i) {
        const auto& sample = samples[i];
        return std::format(R"({{"size":{},"nodeId":{},"ordinal":{}}})", sample.size * sample.count,
                           sample.node_id, sample.sample_id);
      });
  json += R"(,"head":)";
  append_heap_node(isolate, *profile.GetRootNode(), json);
  return json + '}';
}

}  // namespace gyre::runtime
