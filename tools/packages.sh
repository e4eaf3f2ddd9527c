# shellcheck shell=bash
# Installs Debian packages from packages.tsv, whose columns are the group, the package and what it is for.

# install_packages GROUP...
install_packages() {
    local table group package reason installed missing=() reasons="" as_root=()
    table=$(dirname "${BASH_SOURCE[0]}")/packages.tsv
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so install the like of the packages in $table yourself." >&2
        return
    fi
    # A package may have been renamed, and provide its old name.
    installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package} ${Provides} \n' | grep '^installed ' | tr ',\n' '  ')
    while IFS=$'\t' read -r group package reason; do
        if [[ " $* " == *" $group "* && $installed != *" $package "* ]]; then
            missing+=("$package")
            reasons+="  $package, for $reason"$'\n'
        fi
    done <"$table"
    ((${#missing[@]} > 0)) || return 0

    printf 'These packages are missing, and will be installed:\n%s' "$reasons" >&2
    if ((EUID != 0)); then
        echo "That takes root, so sudo may ask for your password." >&2
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get -qq update >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}" >&2
}
