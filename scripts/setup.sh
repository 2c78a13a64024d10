# shellcheck shell=bash
# Shared by run.sh, test.sh and .ci/run. Prints only to stderr, since stdout may carry a picture.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

# install_packages LEVEL...: installs what packages.txt lists for those levels, if it is missing.
install_packages() {
    local level package wanted=() missing=() as_root=()
    while read -r level package; do
        if [[ -n $package && " $* " == *" $level "* ]]; then wanted+=("$package"); fi
    done <"$root/scripts/packages.txt"

    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt-get, so nothing is installed for you. If the build fails,"
        echo "install its equivalents of these Debian packages: ${wanted[*]}"
        return
    fi
    local installed
    # dpkg-query fails if it has never heard of one of them.
    installed=$(dpkg-query -W -f '${db:Status-Status}:${Package} ' "${wanted[@]}" 2>/dev/null) || :
    for package in "${wanted[@]}"; do
        if [[ " $installed" != *" installed:$package "* ]]; then missing+=("$package"); fi
    done
    if ((${#missing[@]} == 0)); then return; fi

    echo "Installing: ${missing[*]}"
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo. As root, run: apt-get update && apt-get install ${missing[*]}"
            return 1
        fi
        as_root=(sudo)
    fi
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update -qq || :
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}"
} >&2 </dev/null

# build FOLDER [CMAKE_OPTION...]
build() {
    cmake -S "$root" -B "$root/$1" --log-level=WARNING "${@:2}"
    cmake --build "$root/$1" --parallel "$(nproc)"
} >&2

# place_program FOLDER: puts that build's program at ./rt.
place_program() {
    install --compare "$root/$1/rt" "$root/rt"
}

# install_denoiser: Debian 12 has no Open Image Denoise, so the tests use conda-forge's.
install_denoiser() {
    local folder=$root/build-denoiser
    if [[ -e $folder/lib/libOpenImageDenoise.so.2 ]]; then return; fi
    if ! command -v micromamba >/dev/null; then
        echo "The denoising test will fail: it needs Open Image Denoise 2 in $folder/lib."
        echo "Install micromamba and run this again, or unpack a release of it there."
        return
    fi
    echo "Installing: openimagedenoise, into $folder"
    micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge \
        'openimagedenoise=2'
} >&2 </dev/null
