#pragma once

#include <cstdint>
#include <string>

namespace starquake {

enum class ExitStatus : std::uint8_t { kDone, kFailed, kBadInput, kStopped };

/// An error, as the user is told of it.
struct Failure {
  ExitStatus status = ExitStatus::kFailed;
  std::string message;

  /// Of the exception that is being handled.
  static Failure current();
  /// Throws the kind of exception that it was made from.
  [[noreturn]] void raise() const;
  void print() const;

  void serialize(auto& archive) { archive(status, message); }
};

}  // namespace starquake
