// With OMP_PROC_BIND or OMP_PLACES set, GNU OpenMP binds the first thread to one core as soon as
// it is loaded, and StarPU links it. The program would then see a machine of one core. So note the
// allowed cores before any library starts, and restore them before main().

#include <sched.h>

namespace starquake {
namespace {

cpu_set_t allowed_at_start;  // NOLINT(*-avoid-non-const-global-variables): there is no main() yet

void note_affinity() { sched_getaffinity(0, sizeof allowed_at_start, &allowed_at_start); }

// NOLINTNEXTLINE(*-avoid-non-const-global-variables): a function is no variable
[[gnu::section(".preinit_array"), gnu::used]] void (*const kBeforeLibraries)() = note_affinity;

[[gnu::constructor]] void restore_affinity() {
  if (CPU_COUNT(&allowed_at_start) > 0) {
    sched_setaffinity(0, sizeof allowed_at_start, &allowed_at_start);
  }
}

}  // namespace
}  // namespace starquake
