#pragma once

#include <v8-isolate.h>

#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace gyre::runtime {

// A CPU profile that is made from stack traces. V8's profiler does not know the code that was
// compiled for a loop before the profile began, nor what was inlined, so it charges a script that
// is already stuck to some caller. A stack trace always names the function.
class StackProfile {
 public:
  struct Node {
    std::string name;
    int script = 0;
    std::string url;
    int line = 0;  // Where it was first seen, counted from 1.
    int column = 0;
    int hits = 0;
    std::vector<size_t> children;
  };
  struct Sample {
    size_t node;
    int64_t time;  // In microseconds.
  };

  StackProfile();

  // Returns whether a script is running.
  bool sample(v8::Isolate* isolate);

  int64_t start_time() const { return start_time_; }
  // The root is the first.
  const std::vector<Node>& nodes() const { return nodes_; }
  const std::vector<Sample>& samples() const { return samples_; }

 private:
  size_t child_of(size_t parent, Node node);

  const int64_t start_time_;
  std::vector<Node> nodes_{{.name = "(root)"}};
  std::map<std::tuple<size_t, std::string, int, int>, size_t> places_;
  std::vector<Sample> samples_;
};

}  // namespace gyre::runtime
