#pragma once

#ifdef __CUDACC__
#define STARQUAKE_INLINE __host__ __device__ __forceinline__
#else
#define STARQUAKE_INLINE [[gnu::always_inline]] inline
#endif

namespace starquake {

/// The nodes of an axis. A scalar field that is 0 on an end node continues beyond it as its
/// negative mirror image, and beyond any other end as zeros.
struct Mirrors {
  /// The field at an index is `sign` times that at this one.
  struct Image {
    int index;
    float sign;
  };

  int first = 0;
  int last = 0;
  bool at_first = false;
  bool at_last = false;

  /// The sign is 0 where there are zeros.
  [[nodiscard]] STARQUAKE_INLINE Image of(int index) const {
    float sign = 1;
    while (index < first || index > last) {
      const bool is_before = index < first;
      if (!(is_before ? at_first : at_last) || first == last) return {is_before ? first : last, 0};
      index = 2 * (is_before ? first : last) - index;
      sign = -sign;
    }
    return {index, sign};
  }
};

}  // namespace starquake
