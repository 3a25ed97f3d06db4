# shellcheck shell=bash
# shellcheck disable=SC2034  # the package lists are used by the scripts that source this
# What the scripts share. Sourcing it moves to the project's root. Progress goes to stderr.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# "a|b" is satisfied by either package, and a final "?" marks one that is fine to go without.
# Git and the certificates are for a release whose asmjit is too old, so that the build fetches one.
build_packages=(cmake ninja-build g++ 'pkg-config|pkgconf' libasmjit-dev 'libhugetlbfs-dev?'
  libspdlog-dev libcli11-dev nlohmann-json3-dev libb2-dev libssl-dev git ca-certificates)
test_packages=('libcatch2-dev|catch2' libntl-dev openssl qemu-user graphviz libzydis-dev
  libsimde-dev libsodium-dev libflint-dev libpari-dev libisal-dev 'valgrind?' gdb dpkg-dev file
  'clang-16|clang?' 'gcc-aarch64-linux-gnu?' 'libc6-dev-arm64-cross?')
sanitize_packages=('clang-16|clang' 'libclang-rt-16-dev|libclang-rt-dev' 'llvm-16|llvm')
arm_packages=(g++-aarch64-linux-gnu qemu-user gdb-multiarch)
arm64_libraries=(libasmjit-dev libspdlog-dev libcli11-dev nlohmann-json3-dev libb2-dev libssl-dev
  'libcatch2-dev|catch2' libntl-dev libflint-dev)
python_packages=(python3-venv python3-dev)
lint_packages=(clang-format 'clang-tidy-22?' clang-tidy shellcheck)

say() { printf '==> %s\n' "$*" >&2; }

is_installed() {
  dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null |
    grep -x installed >/dev/null
}

apt_options=()
is_available() {
  LC_ALL=C apt-cache "${apt_options[@]}" policy "$1" 2>/dev/null | grep 'Candidate: [0-9]' >/dev/null
}

# first_choice TEST ENTRY prints the entry's first package that passes the test, or fails.
first_choice() {
  local choices package
  IFS='|' read -ra choices <<<"${2%\?}"
  for package in "${choices[@]}"; do
    if "$1" "$package"; then
      echo "$package"
      return
    fi
  done
  return 1
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_get() {
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@" >&2
}

# Installs the entries that are missing. With none missing it needs neither root nor a network.
install_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    say "This is not Debian or Ubuntu; assuming that you have the equivalents of: $*"
    return
  fi

  local entry package missing=() needed=false
  for entry in "$@"; do
    first_choice is_installed "$entry" >/dev/null && continue
    missing+=("$entry")
    if [[ $entry != *\? ]] || first_choice is_available "$entry" >/dev/null; then needed=true; fi
  done
  "$needed" || return 0

  say "Missing packages: ${missing[*]%\?}"
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    say "There is no sudo here. Install them as root with apt-get, then run this again."
    return 1
  fi
  # One broken source fails the update, though the others may have all that is needed.
  apt_get update || say "Could not update every package list; going on with those at hand"

  local packages=()
  for entry in "${missing[@]}"; do
    if package=$(first_choice is_available "$entry"); then
      packages+=("$package")
    elif [[ $entry == *\? ]]; then
      say "Going without ${entry%\?}, which this release does not offer"
    else
      say "No package source offers $entry; see docs/building.md"
      return 1
    fi
  done
  ((${#packages[@]} > 0)) || return 0
  say "Installing ${packages[*]}"
  apt_get install --yes --no-install-recommends "${packages[@]}"
}

# unpack_arm64 FOLDER ENTRY... unpacks arm64 packages and all that they need but the compiler's own
# runtimes. It keeps lists of its own, so it needs no root and adds no architecture to the system.
unpack_arm64() {
  local folder=$PWD/$1 state=$PWD/$1.apt entry package packages=() file
  shift
  [[ -d $folder ]] && return
  say "Unpacking arm64 packages into $folder"
  mkdir -p "$state"/{lists,archives}/partial
  touch "$state/status"
  local options=(-o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State="$state"
    -o Dir::State::status="$state/status" -o Dir::Cache="$state" -o APT::Sandbox::User="$(id -un)")
  if [[ -n ${GFJIT_ARM64_SOURCES:-} ]]; then
    options+=(-o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$GFJIT_ARM64_SOURCES")
  fi
  apt-get -qq "${options[@]}" update >&2 || say "Could not update every list of arm64 packages"
  for entry in "$@"; do
    if ! package=$(apt_options=("${options[@]}") && first_choice is_available "$entry"); then
      say "No package source offers $entry for arm64. Ubuntu keeps those on other mirrors: set"
      say "GFJIT_ARM64_SOURCES to the full path of a folder of apt source files that name one."
      return 1
    fi
    packages+=("$package")
  done
  apt-get -qq "${options[@]}" --download-only --no-install-recommends install "${packages[@]}" >&2
  rm -f "$state"/archives/{libc6,libstdc++,libgcc,gcc-,libgomp}*.deb
  for file in "$state"/archives/*.deb; do dpkg-deb --extract "$file" "$state/unpacked"; done
  mv "$state/unpacked" "$folder"
  rm -r "$state"
}

# Makes the virtual environment build-python, with all that python/requirements.txt lists.
python_flags=(-DGFJIT_PYTHON=ON -DPython_EXECUTABLE="$PWD/build-python/bin/python")
prepare_python() {
  install_packages "${python_packages[@]}"
  cmp --silent python/requirements.txt build-python/requirements.txt && return
  say "Installing python/requirements.txt in build-python"
  python3 -m venv build-python
  build-python/bin/pip install --quiet --disable-pip-version-check --requirement python/requirements.txt >&2
  cp python/requirements.txt build-python
}

folder_of() {
  if [[ $1 == release ]]; then echo build; else echo "build-$1"; fi
}

# configure PRESET [CMAKE_FLAG...]
configure() {
  local preset=$1 generator=()
  # CMake refuses to change the generator of a folder, which a plain `cmake -B build` may have set.
  if [[ $preset == release && -f build/Makefile ]]; then generator=(-G 'Unix Makefiles'); fi
  # It also keeps a folder's compiler, whatever the preset has come to ask for.
  if [[ $preset == sanitize ]] && ! grep -qs '^CMAKE_CXX_COMPILER:.*clang' build-sanitize/CMakeCache.txt; then
    rm -rf build-sanitize/CMakeCache.txt build-sanitize/CMakeFiles
  fi
  say "Configuring the $preset preset"
  cmake --preset "$preset" "${generator[@]}" "${@:2}" >&2
}

# build PRESET [ARGUMENT...] builds a preset that is configured.
build() {
  say "Building the $1 preset"
  cmake --build --preset "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "${@:2}" >&2
}
