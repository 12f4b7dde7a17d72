# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# What run and check share: packages, the pinned OpenCode and libraries, and building.

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache_dir=${XDG_CACHE_HOME:-$HOME/.cache}/agent-shell
# The distribution's own, since another on PATH would not see the distribution's modules.
python=/usr/bin/python3

drawing_dir=$cache_dir/drawing-libraries
# For Meson, once those libraries have been fetched.
drawing_options=()

opencode_version=2.2.5
declare -A opencode_integrity=(
  [x64]=sha512-BkHAfTqNsg/qphyHNrnH+DGkOxZsGjamNpM5DvwoEvz7ZAPNw8mEbMXGTCDOAH+/+40Eqeie6KNZBZZQwPCjaA==
  [x64-baseline]=sha512-oPOT+EMmdz56HnSFPRVwZ0QTVL5defhOacnwzazu0XOuCWUtEKh8icIn323SdCLtqZtzjuU1mt6p2/13V93WWg==
  [arm64]=sha512-O4qOy/WRYQmhClMB/5qBaoYfzaDK1+PJRQOfU80ixyj5ruQbCxraH+VW2UyHb6RWOlUv41fec+isd62LvCuwuA==
)

say() {
  printf '%s\n' "$*" >&2
}

has() {
  command -v "$1" >/dev/null
}

# Prints debian, fedora, arch or other.
distribution() {
  case " $(sed -nE 's/^ID(_LIKE)?=//p' /etc/os-release | tr "\"'\n" '   ') " in
    *" debian "* | *" ubuntu "*) echo debian ;;
    *" fedora "*) echo fedora ;;
    *" arch "*) echo arch ;;
    *) echo other ;;
  esac
}

is_present() {
  local probe=$1 package=$2 family=$3

  case $probe in
    command:*) PATH=$PATH:/usr/sbin:/sbin has "${probe#*:}" ;;
    module:*) pkg-config --exists "${probe#*:}" ;;
    header:*) cc -E -include "${probe#*:}" -x c /dev/null ;;
    python:*) "$python" -c "import importlib.util as u; assert u.find_spec('${probe#*:}')" ;;
    -) [[ $family != debian || $(dpkg-query -Wf '${db:Status-Status}' "$package") == installed ]] ;;
  esac &>/dev/null
}

missing_packages() {
  local family=$1 purpose probe debian fedora arch
  shift

  while read -r purpose probe debian fedora arch; do
    if [[ -n $purpose && " $* " == *" $purpose "* ]] && ! is_present "$probe" "$debian" "$family"
    then
      case $family in
        fedora) echo "$fedora" ;;
        arch) echo "$arch" ;;
        *) echo "$debian" ;;
      esac
    fi
  done <"$source_dir/build-aux/packages" | sort -u
}

# Installs what is missing for the purposes given, or says how to.
install_packages() {
  local family missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Dpkg::Use-Pty=0)

  family=$(distribution)
  mapfile -t missing < <(missing_packages "$family" "$@")
  ((${#missing[@]} > 0)) || return 0

  say "Missing: ${missing[*]}"
  case $family in
    fedora) say "Install them with: sudo dnf install ${missing[*]}" ;;
    arch) say "Install them with: sudo pacman -S --needed ${missing[*]}" ;;
    other) say "Those are Debian’s names. Install your distribution’s equivalents." ;;
  esac
  [[ $family == debian ]] || return 1

  if ((EUID != 0)); then
    if ! has sudo; then
      say "Install them as root with: apt-get install ${missing[*]}"
      return 1
    fi
    apt=(sudo "${apt[@]}")
  fi

  say "Installing them with apt-get…"
  # One unreachable source fails the update, yet the others may have all that we need.
  "${apt[@]}" update || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# fetch_from_npm PACKAGE INTEGRITY PATH FOLDER: makes FOLDER of that path in the package.
fetch_from_npm() (
  local package=$1 integrity=$2 path=$3 folder=$4 scratch expected

  install_packages fetch || exit
  (umask 077 && mkdir -p "$cache_dir" "${folder%/*}") || exit
  scratch=$(mktemp -d "$cache_dir/fetch.XXXXXX") || exit
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch" || exit
  npm pack --loglevel=error --no-update-notifier --cache=npm "$package" >/dev/null || exit

  expected=$(base64 -d <<<"${integrity#sha512-}" | od -An -vtx1 | tr -d ' \n')
  if [[ $(cat ./*.tgz | sha512sum) != "$expected  -" ]]; then
    say "The download does not match the published checksum of $package."
    exit 1
  fi

  tar -xzf ./*.tgz --no-same-owner "$path" && rm -rf "$folder" && mv "$path" "$folder"
)

# Prints the name of OpenCode’s build for this processor.
find_opencode_build() {
  case $(uname -m) in
    x86_64) grep -qw avx2 /proc/cpuinfo && echo x64 || echo x64-baseline ;;
    aarch64) echo arm64 ;;
    *) say "OpenCode has no build for $(uname -m)."; return 1 ;;
  esac
}

# link_opencode PACKAGE@VERSION INTEGRITY FOLDER: makes FOLDER/opencode that program.
link_opencode() {
  local name=opencode-${1##*@}

  if [[ ! -x $cache_dir/$name/opencode ]]; then
    say "Fetching OpenCode ${1##*@} into $cache_dir…"
    fetch_from_npm "$1" "$2" package/bin "$cache_dir/$name" &&
      chmod +x "$cache_dir/$name/opencode" || return
  fi

  mkdir -p "$cache_dir/$3" && ln -sf "../$name/opencode" "$cache_dir/$3/opencode"
}

# Leaves the pinned OpenCode at $cache_dir/bin/opencode, where the app looks last.
fetch_opencode() {
  local build

  build=$(find_opencode_build) &&
    link_opencode "@opencode/cli-linux-$build@$opencode_version" "${opencode_integrity[$build]}" bin
}

# Prints the name, version and checksum of each library that draws. The Flatpak's manifest pins them.
list_drawing_libraries() {
  "$python" - "$source_dir/org.example.AgentShell.json" <<'EOF'
import json, sys
for source in json.load(open(sys.argv[1]))["modules"][-1]["sources"][1:]:
    print(*source["url"].split("/")[-1].removesuffix(".tgz").rsplit("-", 1), source["sha256"])
EOF
}

# fetch_drawing_library NAME VERSION CHECKSUM: leaves its archive and its folder in $drawing_dir.
fetch_drawing_library() (
  local name=$1 archive=$1-$2.tgz checksum=$3 scratch

  [[ $(cat "$drawing_dir/$name/checksum" 2>/dev/null) == "$checksum" ]] && exit

  say "Fetching $name $2 into $drawing_dir…"
  install_packages fetch || exit
  (umask 077 && mkdir -p "$cache_dir" "$drawing_dir") || exit
  scratch=$(mktemp -d "$cache_dir/fetch.XXXXXX") || exit
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch" || exit
  npm pack --loglevel=error --no-update-notifier --cache=npm "$name@$2" >/dev/null || exit

  if [[ $(sha256sum <"$archive") != "$checksum  -" ]]; then
    say "The download does not match the pinned checksum of $name $2."
    exit 1
  fi

  # With today's date on its files, so that a build notices a new version.
  tar -xzf "$archive" --no-same-owner --touch && echo "$checksum" >package/checksum &&
    mv "$archive" "$drawing_dir" && rm -rf "${drawing_dir:?}/$name" && mv package "$drawing_dir/$name"
)

fetch_drawing_libraries() {
  local libraries library

  mapfile -t libraries < <(list_drawing_libraries)
  ((${#libraries[@]} > 0)) || return
  for library in "${libraries[@]}"; do
    # shellcheck disable=SC2086
    fetch_drawing_library $library || return
  done
  drawing_options=("-Ddrawing_libraries=$drawing_dir")
}

# Prints a command's output only if it fails.
quietly() {
  local output

  output=$("$@" 2>&1) || { say "$output"; return 1; }
}

# configure FOLDER [MESON OPTION…]: starts afresh if it was set up in another way.
configure() {
  local folder=$1 wanted="${CC-} $* ${drawing_options[*]}"
  shift
  set -- "$@" "${drawing_options[@]}"

  [[ -f $folder/build.ninja && $(cat "$folder/options" 2>/dev/null) == "$wanted" ]] && return
  [[ ! -d $folder/meson-private ]] || rm -rf "$folder"
  quietly meson setup "$folder" "$source_dir" "$@" && echo "$wanted" >"$folder/options"
}

# build FOLDER [MESON OPTION…]
build() {
  configure "$@" && ninja -C "$1"
}

# Builds, and installs into FOLDER/prefix.
build_and_install() {
  build "$@" --prefix="$1/prefix" && quietly meson install -C "$1" --no-rebuild --only-changed
}
