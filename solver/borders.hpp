#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "codelets/block_phase.hpp"
#include "mesh/blocks.hpp"
#include "runtime/runtime.hpp"

namespace starquake {

/// The faces that cross between this rank and its neighbours, and the copies of theirs.
class Borders {
 public:
  /// `blocks` is by block and phase. It, the runtime and the partition must outlive this.
  Borders(Runtime& runtime, const Grid& grid, const Partition& partition,
          const std::vector<std::vector<BlockPhase>>& blocks, bool pinned);
  Borders(const Borders&) = delete;
  Borders& operator=(const Borders&) = delete;
  ~Borders() { pending_.wait(); }

  /// A remote face of a phase, as it arrives.
  struct Copy {
    Shape shape;  // of the block that it comes from
    Buffer buffer;
  };
  [[nodiscard]] const Copy& arrival(int phase, int copy, const FaceColumn& column) const;

  /// Sends and receives a phase's faces after that many steps that meet these columns of the grid,
  /// once the tasks submitted so far are done with them. The neighbours must make the same calls.
  void exchange(int phase, int steps, const Rect& columns);
  /// For all that was begun.
  void wait(const std::function<void()>& meanwhile) { pending_.wait(0, meanwhile); }

 private:
  struct Link {
    int rank;
    int tag;
    Rect columns;  // of the face
    const Buffer* buffer;
  };

  Network* network_;
  std::vector<FieldSet> fields_;  // by phase
  std::unique_ptr<HostMemory> memory_;
  std::map<int, Copy> copies_;               // by tag
  std::vector<std::vector<Link>> outgoing_;  // by phase, and then by copy
  std::vector<std::vector<Link>> incoming_;
  Pending pending_;
};

}  // namespace starquake
