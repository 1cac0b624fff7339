# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# Completion for Spile's stap and staprun. Flags and probe points come from the command itself.

_spile_flags() {
	"$1" --help 2>/dev/null | sed -n 's/^  \(-[^ ]*\( [^ ]\+\)*\).*/\1/p' |
		grep -oE '(^| )--?[A-Za-z][-a-z0-9]*' | tr -d ' '
}

# The whole or partial probe points that may follow from $2, on the kernel that the line names.
_spile_points() {
	local stap=("$1") start=$2 index name
	for ((index = 1; index < COMP_CWORD; index++)); do
		case ${COMP_WORDS[index]} in
		--vm) stap+=(--vm) ;;
		-r | -I) stap+=("${COMP_WORDS[@]:index:2}") ;;
		esac
	done
	if [[ $start =~ \(\"[^\"]*$ ]]; then
		"${stap[@]}" -l "$start*\")" |
			sed -n 's/.*("\([^"@]*\)[^(]*$/\1/p' | while IFS= read -r name; do
			printf '%s\n' "${start%\"*}\"$name\")" "${start%\"*}\"${name#*:}\")"
		done
		return
	fi
	{
		"${stap[@]}" --dump-probe-types
		"${stap[@]}" --dump-probe-aliases
		[[ $start != *.* || $start == *\(* ]] || "${stap[@]}" -l "$start*"
	} | sed 's/ .*//; s/(string).*/("/; s/(number).*/(/'
}

# Offers those lines of stdin that start with $1, each after $2.
_spile_offer() {
	local line
	while IFS= read -r line; do
		[[ $line != "$1"* ]] || COMPREPLY+=("${2:-}$line")
	done < <(sort -u)
}

_spile_complete() {
	local command=${1/#\~\//$HOME/} word=$2 previous=$3 point
	COMPREPLY=()
	if [[ $word == -* ]]; then
		_spile_offer "$word" < <(_spile_flags "$command")
	elif [[ ${command##*/} == *staprun* ]]; then
		[[ $previous != -[Ad] ]] || _spile_offer "$word" < <(ls /run/spile-recorders 2>/dev/null)
	elif [[ $previous == -[lL] ]]; then
		_spile_offer "$word" < <(_spile_points "$command" "$word" 2>/dev/null)
	elif [[ $previous == -*[eE] && $word =~ (^|[[:space:]}])probe[[:space:]]+([^{]*,[[:space:]]*)?([^[:space:]{,]*)$ ]]; then
		point=${BASH_REMATCH[3]}
		_spile_offer "$point" "${word%"$point"}" < <(_spile_points "$command" "$point" 2>/dev/null)
	elif [[ $previous == -r ]]; then
		_spile_offer "$word" < <(ls /lib/modules 2>/dev/null)
	elif [[ $previous == --remote ]]; then
		_spile_offer "$word" < <(compgen -A hostname)
	elif [[ $previous == --example ]]; then
		_spile_offer "$word" < <("$command" --example | awk '{ print $1 }')
	elif [[ $previous == -c && $word != */* ]]; then
		_spile_offer "$word" < <(compgen -c -- "$word")
	fi
	[[ ${COMPREPLY[0]:-} != *[\(.] && ${COMPREPLY[0]:-} != *\(\" ]] || compopt -o nospace 2>/dev/null
	return 0
}

