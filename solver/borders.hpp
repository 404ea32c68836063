#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "codelets/block_work.hpp"
#include "codelets/equations/schemes.hpp"
#include "mesh/blocks.hpp"
#include "runtime/runtime.hpp"

namespace starquake {

/// The faces that cross between this rank and its neighbours, and the copies of theirs.
class Borders {
 public:
  /// The blocks, the runtime and the partition must outlive this.
  Borders(Runtime& runtime, const Schemes& schemes, const Partition& partition,
          const std::vector<BlockData>& blocks, bool pinned);
  Borders(const Borders&) = delete;
  Borders& operator=(const Borders&) = delete;
  ~Borders() { pending_.wait(); }

  /// A remote face of a phase, as it arrives.
  struct Copy {
    Shape shape;  // of the block that it comes from
    Buffer buffer;
  };
  [[nodiscard]] const Copy& arrival(int zone, int phase, int copy, const FaceColumn& column) const;

  /// Sends and receives the faces that a turn completes, after that many steps, where they meet
  /// these columns of the last zone, once the tasks submitted so far are done with them. The
  /// neighbours must make the same calls.
  void exchange(int turn, int steps, const Rect& columns);
  /// For all that was begun.
  void wait(const std::function<void()>& meanwhile) { pending_.wait(0, meanwhile); }

 private:
  struct Link {
    int rank;
    int tag;
    Rect columns;  // of the face, in the last zone's
    const Buffer* buffer;
  };
  /// The faces of one copy of a zone's phase.
  struct Kind {
    int turn = -1;
    FieldSet fields;
    std::vector<Link> outgoing;
    std::vector<Link> incoming;
  };

  [[nodiscard]] int kind_of(int zone, int phase, int copy) const {
    return (zone * phases_ + phase) * BlockPhase::kMaxCopies + copy;
  }

  Network* network_;
  int phases_;
  std::unique_ptr<HostMemory> memory_;
  std::map<int, Copy> copies_;  // by tag
  std::vector<Kind> kinds_;
  Pending pending_;
};

}  // namespace starquake
