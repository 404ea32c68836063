#include "support/system/failure.hpp"

#include <cstdio>
#include <exception>
#include <new>

#include "support/error.hpp"

namespace starquake {

Failure Failure::current() {
  try {
    throw;
  } catch (const InputError& error) {
    return {ExitStatus::kBadInput, error.what()};
  } catch (const Interrupted& stop) {
    return {ExitStatus::kStopped, stop.what()};
  } catch (const std::bad_alloc&) {
    return {ExitStatus::kFailed, "out of memory"};
  } catch (const std::exception& error) {
    return {ExitStatus::kFailed, error.what()};
  }
}

void Failure::raise() const {
  if (status == ExitStatus::kBadInput) throw InputError(message);
  if (status == ExitStatus::kStopped) throw Interrupted(message);
  throw RunError(message);
}

void Failure::print() const { std::fprintf(stderr, "error: %s\n", message.c_str()); }

}  // namespace starquake
