#pragma once

#include <string>
#include <vector>

#include "io/process/child.h"

namespace gyre::io {

// What a new process does to become a command. It shares its parent's memory meanwhile, and may
// only make system calls, so all that needs an allocation is worked out beforehand.
class ExecPlan {
 public:
  // `sources` has the descriptor for each slot of the child's, or Command::kIgnore.
  ExecPlan(const Command& command, std::vector<int> sources);
  ExecPlan(const ExecPlan&) = delete;

  // In the child.
  [[noreturn]] void carry_out();
  // In the parent, afterwards: 0 or a negative errno.
  int status() const { return status_; }

 private:
  bool place_descriptors();
  bool change_identity() const;
  void execute();

  const Command& command_;
  std::vector<int> sources_;
  std::vector<Path> inherited_environment_;
  std::vector<char*> environment_;
  std::vector<char*> arguments_;
  std::vector<char*> shell_arguments_;  // For a script with no "#!" line.
  std::vector<std::string> candidates_;
  int status_ = 0;
};

}  // namespace gyre::io
