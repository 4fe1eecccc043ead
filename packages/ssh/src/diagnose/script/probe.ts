// The shell functions that bound each step of the script, and frame its output for output.ts.

/** The status of a program that `within` had to stop. */
export const TIMED_OUT = 124;
export const PROBE_SECONDS = 5;
const MAX_LINE_BYTES = 8192;

/**
 * `within SECONDS COMMAND…` stands in for `timeout`, which a host may lack. It waits for the timer and not for the
 * command, since not even SIGKILL ends a process that waits for a dead disk.
 */
const WITHIN = String.raw`
children_of() {
  if [ -r /proc/self/status ]; then
    printf '%s/status\n' /proc/[0-9]* | xargs grep -ls "^PPid:[[:space:]]*$1\$" | cut -d / -f 3
  else
    pgrep -P "$1"
  fi
}

kill_tree() (
  kill -STOP "$1" || exit
  for child in $(children_of "$1"); do kill_tree "$child"; done
  kill -KILL "$1"
)

within() (
  sleep "$1" >/dev/null 2>&1 &
  timer=$!
  shift
  {
    "$@"
    status=$?
    kill -KILL "$timer" 2>/dev/null
    exit "$status"
  } &
  worker=$!
  exec 2>/dev/null
  if wait "$timer"; then
    kill_tree "$worker"
    exit ${TIMED_OUT}
  fi
  wait "$worker"
)
`;

/**
 * `probe NAME SECONDS COMMAND…` puts a bar before each line, so that nothing on the host can pose as a marker. The last
 * such line is the command's status. A long line is dropped whole, since half a secret would not be recognised.
 * The command holds only a pipe to the loop, so one that cannot be killed does not keep the session open.
 */
const PROBE = String.raw`
with_bars() {
  { "$@" 2>&1; printf '\n%s\n' "$?"; } | while IFS= read -r line; do
    [ "${'${#line}'}" -le ${MAX_LINE_BYTES} ] || line='(a very long line)'
    printf '|%s\n' "$line"
  done
}

probe() (
  printf '\nprobe %s\n' "$1"
  seconds=$2
  shift 2
  within "$seconds" with_bars "$@"
  printf '\nended %s\n' "$?"
)
`;

export const PROBE_FUNCTIONS = WITHIN + PROBE;

/** For awk: keeps the five heaviest texts of each list. `sort` would write temporary files, to a disk that may be full. */
export const AWK_HEAVIEST = String.raw`
    function keep(list, weight, text,    place) {
      if (weight <= weights[list, 5] + 0) return
      for (place = 1; place <= 5; place++) if (texts[list, place] == text) return
      for (place = 5; place > 1 && weight > weights[list, place - 1] + 0; place--) {
        weights[list, place] = weights[list, place - 1]
        texts[list, place] = texts[list, place - 1]
      }
      weights[list, place] = weight
      texts[list, place] = text
    }
    function show(list,    place) {
      for (place = 1; place <= 5; place++) {
        if (weights[list, place] > 0) printf "%s %.0f %s\n", list, weights[list, place], texts[list, place]
      }
    }`;
