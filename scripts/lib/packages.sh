# shellcheck shell=bash
# Debian and Ubuntu packages.

may_prompt=true

# install_packages NAME...: installs those that are missing, and says so.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "No dpkg here, so nothing is installed. This step needs the equivalents of: $*"
    return
  fi
  local name missing=() as_root=()
  for name in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) != installed* ]]; then
      missing+=("$name")
    fi
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    { command -v sudo >/dev/null && { $may_prompt || sudo -n true 2>/dev/null; }; } ||
      die "packages are missing; as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "Installing packages${as_root[*]:+ with sudo}: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2 || say "Some package lists could not be refreshed"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null ||
    die "could not install: ${missing[*]}"
}

build_tools=(build-essential ca-certificates cmake curl file ninja-build pkg-config)
libraries=(libboost-program-options-dev libcereal-dev libeigen3-dev libfmt-dev libfxt-dev
  libgeographiclib-dev libgeotiff-dev libgmock-dev libgtest-dev libhwloc-dev libhwy-dev libicu-dev
  libkissfft-dev libmseed-dev libnetcdf-dev libpng-dev libproj-dev libpugixml-dev libsegyio-dev
  libsvm-dev libtiff-dev libtomlplusplus-dev libudunits2-dev nlohmann-json3-dev)

install_build_packages() { install_packages "${build_tools[@]}" "${libraries[@]}" libopenmpi-dev openmpi-bin; }
