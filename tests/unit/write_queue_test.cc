#include "io/write_queue.h"

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>

namespace gyre::io {
namespace {

TEST(WriteQueue, GivesBackWhatWasPushedInOrder) {
  std::mt19937 random(1);
  WriteQueue queue;
  std::string pushed;
  std::string popped;
  for (int step = 0; step < 2000 || !queue.empty(); step++) {
    if (step < 2000 && random() % 3 != 0) {
      const auto text = std::make_shared<std::string>(random() % 3000, 'a' + step % 26);
      pushed += *text;
      queue.push({as_bytes(*text), random() % 2 ? text : nullptr});
      continue;
    }
    std::array<SharedBytes, 4> room;
    std::string front;
    for (const SharedBytes& chunk : queue.front(room)) front += as_text(chunk.bytes);
    front.resize(random() % (front.size() + 1));
    popped += front;
    queue.pop(front.size());
    ASSERT_EQ(queue.size(), pushed.size() - popped.size());
  }
  EXPECT_EQ(popped, pushed);
}

}  // namespace
}  // namespace gyre::io
