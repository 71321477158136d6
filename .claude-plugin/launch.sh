# Runs `memls hook` or `memls mcp` from the plugin's own environment. `prepare` brings that environment up to date.
# This is on the way of every hook call, so once memls is installed it starts no program but memls.

data=${CLAUDE_PLUGIN_DATA:?Claude Code did not name a data folder for the memls plugin. Update Claude Code.}
python=
[ -f "$data/ready" ] && IFS= read -r python <"$data/ready"
[ -x "$python" ] || python=

if [ -n "$python" ] && [ "$1" != prepare ]; then
  # With -I, neither the project's files nor PYTHONPATH can stand in for memls.
  exec "$python" -I -c 'from memls.__main__ import main; main()' "$@"
fi

for each in "$python" python3 python3.14 python3.13 python3.12 python3.11 python; do
  if "$each" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' </dev/null >/dev/null 2>&1; then
    exec "$each" -B -E -s "${0%launch.sh}bootstrap.py" "$1"
  fi
done

message="memls is not installed, so nothing is guarded. It needs Python 3.11 or later on PATH."
if [ "$1" = mcp ]; then
  echo "$message" >&2
  exit 1
fi
if [ "$1" = hook ]; then
  # It is said where a call goes unguarded, and not at every prompt and read.
  IFS= read -r call
  case $call in *'"PreToolUse"'*) ;; *) exit 0 ;; esac
fi
echo "{\"systemMessage\": \"$message\"}"
