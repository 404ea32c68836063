# shellcheck shell=bash disable=SC2154 # common.sh sets the paths
# Finds a suitable StarPU, or builds one into the cache. Debian's binary package has neither
# CUDA nor FxT.

starpu_version=1.4.7
starpu_debian_sha256=3e310ee8742307fec981ca0d83f14a974507f47f5ba589041c9aaf6d0b93b250
starpu_upstream_sha256=1eb3df551089153fe6e0b172ad95118434b4a81ea9eaa5a2c38725d0db53b13e
starpu_upstream_url=https://files.inria.fr/starpu/starpu-$starpu_version/starpu-$starpu_version.tar.gz
# Raise this when the patches or options change, so that caches are rebuilt.
starpu_recipe=5

has_sha256() { [[ -f $1 && $(sha256sum <"$1") == "$2 "* ]]; }

is_starpu_source() { has_sha256 "$1" $starpu_debian_sha256 || has_sha256 "$1" $starpu_upstream_sha256; }

# own_starpu_will_do NVCC: whether pkg-config finds a 1.4 with what this build needs.
own_starpu_will_do() {
  pkg-config --exists starpu-1.4 2>/dev/null || return 1
  local flags
  read -ra flags <<<"$(pkg-config --cflags starpu-1.4)"
  cc -E "${flags[@]}" ${1:+-DNEED_CUDA} -x c - >/dev/null 2>&1 <<'END'
#include <starpu_config.h>
#if !defined(STARPU_USE_FXT) || !defined(STARPU_USE_MPI) || (defined(NEED_CUDA) && !defined(STARPU_USE_CUDA))
#error
#endif
END
}

# fetch_from_debian WORK TARGET: uses the machine's own mirror with a private source list, and
# leaves the machine's apt settings alone. The checksum stands in for the archive's signature,
# whose key an older release may lack.
fetch_from_debian() (
  command -v apt-get >/dev/null || exit 1
  # shellcheck disable=SC2016 # apt expands $(REPO_URI)
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' |
    grep -v security | grep -m 1 '/debian/$') || exit 1
  mkdir -p "$1"/{lists/partial,archives/partial,parts} && cd "$1" || exit 1
  echo "deb-src [trusted=yes] $mirror trixie main" >sources.list
  options=(-o "Dir::Etc::SourceList=$1/sources.list" -o "Dir::Etc::SourceParts=$1/parts"
    -o "Dir::State::Lists=$1/lists" -o "Dir::Cache=$1")
  apt-get "${options[@]}" update && apt-get "${options[@]}" source --download-only starpu &&
    mv "starpu_$starpu_version+dfsg.orig.tar.gz" "$2"
)

# fetch_starpu WORK TARGET
fetch_starpu() {
  ! is_starpu_source "$2" || return 0
  say "Downloading StarPU $starpu_version"
  fetch_from_debian "$1/apt" "$2" >>"$1/log" 2>&1 || true
  is_starpu_source "$2" || curl -fsSL -o "$2" "$starpu_upstream_url" ||
    die "could not download StarPU; save $starpu_upstream_url as $2 and try again"
  is_starpu_source "$2" || die "$2 has the wrong SHA-256 checksum"
}

patch_starpu() {
  cat "$root"/scripts/lib/starpu-patches/*.patch | patch --strip=1 --quiet
  truncate -s 0 src/drivers/cuda/starpu_{cublas,cublas_v2,cusparse,cusolver}.c # see no-cublas.patch
}

# build_starpu PREFIX NVCC [OPTION...]
build_starpu() {
  local prefix=$1 nvcc=$2 work=$1.work archive=$cache/starpu-$starpu_version.tar.gz
  local options=(--prefix="$prefix" --libdir="$prefix/lib" --enable-fxt --enable-mpi
    --enable-maxcpus=256 --enable-maxcudadev=8 --enable-maxbuffers=16 --enable-blas-lib=none
    --disable-{opencl,hip,fortran,build-doc,build-examples,build-tests}
    --disable-{starpufft,socl,starpupy,glpk,papi,static})
  if [[ -n $nvcc ]]; then
    local toolkit cuda_lib
    toolkit=$(dirname "$(dirname "$(readlink -f "$nvcc")")")
    options+=(--with-cuda-dir="$toolkit" NVCC="$nvcc"
      ac_cv_lib_cusparse_cusparseCreate=no ac_cv_lib_cusolver_cusolverDnCreate=no)
    cuda_lib=$toolkit/lib64
    if [[ -e $cuda_lib/libcudart.so ]]; then
      options+=(--with-cuda-lib-dir="$cuda_lib" LDFLAGS="-L$cuda_lib/stubs -Wl,-rpath,$cuda_lib")
    fi
  else
    options+=(--disable-cuda)
  fi
  options+=("${@:3}")

  rm -rf "$prefix" "$work"
  mkdir -p "$work/source"
  fetch_starpu "$work" "$archive"
  say "Building StarPU $starpu_version into $prefix (once; about two minutes)"
  tar -xzf "$archive" -C "$work/source" --strip-components=1
  pushd "$work/source" >/dev/null || exit
  patch_starpu
  logged "$work/log" ./configure "${options[@]}"
  logged "$work/log" make -j "$(nproc)"
  logged "$work/log" make install
  cp COPYING.LGPL "$prefix/"
  popd >/dev/null || exit
  rm -rf "$work"
  touch "$prefix/complete"
}

# cached_starpu FLAVOUR NVCC [OPTION...]: builds it unless the cache has it. Sets starpu_prefix.
cached_starpu() {
  local lock
  starpu_prefix=$cache/starpu-$starpu_version-r$starpu_recipe-$1
  [[ ! -e $starpu_prefix/complete ]] || return 0
  [[ $cache != *[[:space:]]* ]] ||
    die "StarPU cannot be built under a path with a space ($cache); set STARQUAKE_CACHE"
  mkdir -p "$cache"
  exec {lock}>"$cache/lock"
  flock "$lock"
  [[ -e $starpu_prefix/complete ]] || build_starpu "$starpu_prefix" "${@:2}"
  exec {lock}>&-
}

# provide_starpu NVCC: afterwards pkg-config finds a StarPU that will do.
provide_starpu() {
  ! own_starpu_will_do "$1" || return 0
  local flavour=cpu
  [[ -z $1 ]] || flavour=cuda$("$1" --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p')
  cached_starpu "$(uname -m)-$flavour" "$1"
  export PKG_CONFIG_PATH=$starpu_prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
}
