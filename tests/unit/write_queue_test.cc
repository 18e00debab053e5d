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

TEST(WriteQueue, LeavesNothingOfOneQueueInTheNext) {
  std::mt19937 random(1);
  std::array<WriteQueue, 40> queues;
  std::array<std::string, 40> unsent;
  for (int step = 0; step < 5000; step++) {
    const size_t i = random() % queues.size();
    const std::string text(1 + random() % 6000, 'a' + step % 26);
    const std::array chunks{SharedBytes{as_bytes(text)}};
    unsent[i] += text;
    ASSERT_EQ(as_text(queues[i].append_to_copy(chunks)), unsent[i]);
    const size_t sent = random() % 2 ? unsent[i].size() : random() % unsent[i].size();
    queues[i].pop(sent);
    unsent[i].erase(0, sent);
  }
}

}  // namespace
}  // namespace gyre::io
