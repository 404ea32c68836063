#include "runtime/network.hpp"

#include "support/error.hpp"

#if STARQUAKE_MPI
#include <sched.h>
#include <starpu_mpi.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#endif

namespace starquake {

#if STARQUAKE_MPI

namespace {

/// Sets the time slice of the calling thread, and of those that it starts; 0 for the default. From
/// Linux 6.12 on, a thread with a short one takes a busy core as soon as it wakes, and not
/// milliseconds later. Other kernels ignore it.
void set_time_slice(std::uint64_t nanoseconds) {
  struct {  // the kernel's sched_attr, which older C libraries lack
    std::uint32_t size, policy;
    std::uint64_t flags;
    std::int32_t nice;
    std::uint32_t priority;
    std::uint64_t runtime, deadline, period;
  } attributes{};
  if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0 ||
      attributes.policy != SCHED_OTHER)
    return;
  attributes.runtime = nanoseconds;
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

void arrived(void* pending) noexcept { static_cast<Pending*>(pending)->end(); }

void check(int status, Pending& pending) {
  if (status == 0) return;
  pending.end();
  throw RunError("StarPU-MPI refuses to transfer a face");
}

}  // namespace

Network::Network() {
  set_time_slice(100'000);  // for StarPU-MPI's thread, and for the one that submits
  if (starpu_mpi_init_comm(nullptr, nullptr, 0, MPI_COMM_WORLD) != 0) {
    throw RunError("StarPU-MPI cannot start");
  }
}

Network::~Network() {
  starpu_mpi_shutdown();
  set_time_slice(0);
}

void Network::send(const Buffer& buffer, int to, int tag, Pending& pending) {
  pending.add();
  check(starpu_mpi_isend_detached(buffer.handle(), to, tag, MPI_COMM_WORLD, arrived, &pending),
        pending);
  sent_[to] += static_cast<double>(starpu_data_get_size(buffer.handle()));
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it needs a live Network
void Network::receive(const Buffer& buffer, int from, int tag, Pending& pending) {
  pending.add();
  check(starpu_mpi_irecv_detached(buffer.handle(), from, tag, MPI_COMM_WORLD, arrived, &pending),
        pending);
}

#else

Network::Network() { throw RunError("this build has no MPI"); }
Network::~Network() = default;
void Network::send(const Buffer&, int, int, Pending&) {}
void Network::receive(const Buffer&, int, int, Pending&) {}

#endif

}  // namespace starquake
