#pragma once

#include <v8-profiler.h>

#include <functional>
#include <string_view>

namespace gyre::runtime {

// Takes what V8's profilers write. `write` returns false to give up.
class ProfileOutput final : public v8::OutputStream {
 public:
  explicit ProfileOutput(std::function<bool(std::string_view)> write) : write_(std::move(write)) {}

 private:
  void EndOfStream() override {}
  int GetChunkSize() override { return 64 * 1024; }
  WriteResult WriteAsciiChunk(char* data, int size) override {
    return write_({data, static_cast<size_t>(size)}) ? kContinue : kAbort;
  }

  std::function<bool(std::string_view)> write_;
};

}  // namespace gyre::runtime
