#pragma once

/// Compiles a function again for processors with those extensions, and picks one at start-up.
/// Nothing is contracted, so all give the same bits.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define STARQUAKE_CLONED(...) __attribute__((target_clones(__VA_ARGS__, "default")))
#else
#define STARQUAKE_CLONED(...)
#endif

/// Before a loop whose turns touch no value of each other's, so that it may take several at once.
#if defined(__clang__)
#define STARQUAKE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define STARQUAKE_INDEPENDENT _Pragma("GCC ivdep")
#endif

/// Before a short loop that GCC would unroll, and then fail to take several turns of at once.
#if defined(__clang__)
#define STARQUAKE_ROLLED
#else
#define STARQUAKE_ROLLED _Pragma("GCC unroll 1")
#endif
