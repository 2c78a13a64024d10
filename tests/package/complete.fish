# complete.fish SHARE LINE: prints the best that fish offers for the last word of the line.
source $argv[1]/fish/vendor_completions.d/rt.fish
complete --do-complete $argv[2] | head -n 1 | cut -f 1
