# complete.bash SHARE LINE: prints what bash offers for the last word of the line.
source "$1/bash-completion/completions/rt"
compopt() { :; } # The real one works only at a prompt.
read -ra COMP_WORDS <<<"$2"
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_rt rt "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
printf '%s\n' "${COMPREPLY[@]}"
