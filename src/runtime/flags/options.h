#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gyre::runtime {

struct Option {
  enum Trait {
    kCommandLineOnly = 1,  // Refused in NODE_OPTIONS and GYRE_OPTIONS.
    kWholeProcess = 2,     // Refused in a worker's execArgv.
    kForV8 = 4,            // Handed on to V8.
    kMissing = 8,          // Node has it and gyre does not, so it is refused by name.
    kOptionalValue = 16,   // A switch that may also be given a value, after "=".
    kNotInherited = 32,    // Kept from child processes: left out of execArgv and the variables.
    kNoValue = 64,         // A switch that refuses a value. Node's take "=false" as on.
  };

  std::string_view name;
  std::string_view value;  // What --help calls its value: "bytes", "ms" and "count" are numbers.
  std::string_view help;   // With none, --help leaves it out.
  int traits = 0;
  std::string_view alias;

  bool is_switch() const { return value.empty() || has(kOptionalValue); }
  bool has(Trait trait) const { return (traits & trait) != 0; }
  // A switch that is on by default is listed as "--no-name", and recorded as "--name".
  std::string key() const;
};

// By key or alias. Null if gyre does not know it, though V8 may.
const Option* find_option(std::string_view name);

// Every spelling that NODE_OPTIONS accepts.
std::vector<std::string> environment_flags();

std::string help_text();

}  // namespace gyre::runtime
