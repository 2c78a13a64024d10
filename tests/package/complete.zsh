# complete.zsh SHARE LINE: prints what Tab makes of the line's last word. That needs a terminal.
zmodload zsh/zpty
zpty terminal zsh -f -i
zpty -w terminal "fpath=($1/zsh/site-functions \$fpath); autoload compinit; compinit -u"
zpty -w terminal 'rt() { print -r -- "<<$@[-1]>>" }; print READY$?'
zpty -r terminal screen '*READY0*'
zpty -w terminal "$2"$'\t'
zpty -w terminal 'print DONE$?'
zpty -r terminal screen '*DONE[0-9]*'
print -r -- ${${screen##*<<}%%>>*}
zpty -d terminal
