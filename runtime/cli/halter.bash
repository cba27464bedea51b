# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Completion for halter(1). It reads the commands, the options and their values from --help.

_halter_offer() {
	mapfile -t COMPREPLY < <(compgen "${@:2}" -- "$1")
}

# _halter_value OPTION HELP: how the help writes the option's value.
_halter_value() {
	awk -v option="$1" '$1 == option { print $2 }' <<<"$2"
}

_halter() {
	local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} help value at

	if ((COMP_CWORD == 1)); then
		help=$("${COMP_WORDS[0]}" --help 2>/dev/null | awk '/^  [a-z]/ { print $1 }')
		_halter_offer "$word" -W "$help --help --version"
		return
	fi
	help=$("${COMP_WORDS[0]}" "$command" --help 2>/dev/null) || return
	[[ $word == = ]] && word=

	# The shell makes three words of --option=value.
	for ((at = 2; at < COMP_CWORD; at++)); do
		if [[ ${COMP_WORDS[at]} == --?* ]]; then
			value=$(_halter_value "${COMP_WORDS[at]}" "$help")
		elif [[ $value ]]; then
			[[ ${COMP_WORDS[at]} == = ]] || value=
		elif [[ $command == run && ${COMP_WORDS[at]} != -- ]]; then
			_halter_offer "$word" -f
			return
		fi
	done

	case $value:$command:$word in
	DIR:*) _halter_offer "$word" -d ;;
	FILE*) _halter_offer "$word" -f ;;
	[a-z]*\|*:*:*) _halter_offer "$word" -W "${value//|/ }" ;;
	:*:-*) _halter_offer "$word" -W "$(grep -Eo '^  --[a-z-]+' <<<"$help")" ;;
	:run:*) _halter_offer "$word" -c ;;
	:cc:*) _halter_offer "$word" -f ;;
	:graph:*) _halter_offer "$word" -W "$(cd /proc && echo [0-9]*)" ;;
	esac
}

complete -o filenames -F _halter halter
