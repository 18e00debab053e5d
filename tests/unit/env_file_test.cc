#include "text/env_file.h"

#include <gtest/gtest.h>

namespace gyre::text {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

TEST(EnvFile, ReadsQuotesCommentsAndExports) {
  EXPECT_EQ(
      parse_env_file("# A=0\nexport A = one two # note\nstray\nB=\"x#\\n\ny\" z\nC='\\n'\nD="),
      (Pairs{{"A", "one two"}, {"B", "x#\n\ny"}, {"C", "\\n"}, {"D", ""}}));
}

TEST(EnvFile, IgnoresABomAndCarriageReturns) {
  EXPECT_EQ(parse_env_file("A=1\rB=2\r"), (Pairs{{"A", "1"}, {"B", "2"}}));
  EXPECT_EQ(parse_env_file("\xEF\xBB\xBFKEY=1\r\nB=\"x\r\ny\"\r\n"),
            (Pairs{{"KEY", "1"}, {"B", "x\ny"}}));
}

TEST(EnvFile, KeepsAQuoteThatNeverCloses) {
  EXPECT_EQ(parse_env_file("A=\"x\nB=2"), (Pairs{{"A", "\"x"}, {"B", "2"}}));
}

}  // namespace
}  // namespace gyre::text
