#pragma once

// The running process.

#include <sys/types.h>

#include <string>
#include <vector>

#include "base/path.h"
#include "base/result.h"

namespace gyre::io {

Result<std::string> executable_path();
Result<std::string> working_directory();
Result<void> change_directory(const Path& path);
mode_t file_mode_mask();
// Returns the one before.
mode_t set_file_mode_mask(mode_t mask);
Result<size_t> resident_bytes();
// The user and the system time, in microseconds.
std::pair<int64_t, int64_t> cpu_usage(bool thread_only);

std::string process_title();
void set_process_title(const std::string& title);

// The null-terminated list that execve() takes. It borrows from `strings`.
std::vector<char*> c_strings(const std::vector<Path>& strings);
// Returns only if it fails.
Result<void> replace_process(const Path& file, const std::vector<Path>& arguments,
                             const std::vector<Path>& environment);

}  // namespace gyre::io
