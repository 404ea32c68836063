#include "runtime/network.hpp"

#include "support/error.hpp"

#if STARQUAKE_MPI
#include <starpu_mpi.h>
#endif

namespace starquake {

#if STARQUAKE_MPI

namespace {

void arrived(void* pending) noexcept { static_cast<Pending*>(pending)->end(); }

void check(int status, Pending& pending) {
  if (status == 0) return;
  pending.end();
  throw RunError("StarPU-MPI refuses to transfer a face");
}

}  // namespace

Network::Network() {
  if (starpu_mpi_init_comm(nullptr, nullptr, 0, MPI_COMM_WORLD) != 0) {
    throw RunError("StarPU-MPI cannot start");
  }
}

Network::~Network() { starpu_mpi_shutdown(); }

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
