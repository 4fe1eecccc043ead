// Finds a running command's processes from a second session on its connection, so that the command needs no wrapper.

/** For any POSIX sh. A "writer" was started over this connection, and its output goes into a pipe or a socket. */
export const LIST_PROCESSES = `echo "self $$"
if [ -r /proc/$$/stat ]; then
  cat /proc/[0-9]*/stat
  case $SSH_CONNECTION in '' | UNKNOWN*) exit ;; esac
  for file in $(grep -lzxF "SSH_CONNECTION=$SSH_CONNECTION" /proc/[0-9]*/environ); do
    folder=\${file%/environ}
    for fd in $folder/fd/1 $folder/fd/2; do
      if [ -p $fd ] || [ -S $fd ]; then echo "writer \${folder#/proc/}"; fi
    done
  done
else
  ps -A -o pid= -o ppid= -o pgid= -o comm=
fi
`;

/** These fork one process for each connection, whose children are therefore that connection's commands alone. */
const FORKING_SERVER = /sshd|dropbear/;
const MS_PER_TICK = 10;

interface Process {
  pid: number;
  parent: number;
  group: number;
  /** Outside Linux the group stands in for it. */
  session: number;
  name: string;
  startedMs: number;
}

function parseProcess(line: string): Process[] {
  const [, pid, name, rest] = /^(\d+) \((.*)\) (.*)$/.exec(line) ?? [];
  if (name !== undefined && rest) {
    // The fields after the name, as proc(5) lists them.
    const [, parent = 0, group = 0, session = 0, ...later] = rest.split(' ').map(Number);
    return [{ pid: Number(pid), parent, group, session, name, startedMs: (later[15] ?? 0) * MS_PER_TICK }];
  }
  const listed = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(.*)$/.exec(line);
  if (!listed) return [];
  const [, own = 0, parent = 0, group = 0] = listed.map(Number);
  return [{ pid: own, parent, group, session: group, name: listed[4] ?? '', startedMs: 0 }];
}

/** The process groups of the connection's one command, which was sent `ageMs` before the listing came. */
export function groupsOfCommand(listing: string, ageMs: number): number[] {
  const marked = (word: string) =>
    [...listing.matchAll(new RegExp(`^${word} (\\d+)$`, 'gm'))].map(([, pid]) => Number(pid));
  const processes = listing.split('\n').flatMap(parseProcess);
  const [selfPid] = marked('self');
  const self = processes.find(({ pid }) => pid === selfPid);
  if (!self) return [];

  const server = processes.find(({ pid, name }) => pid === self.parent && FORKING_SERVER.test(name));
  const leaders = processes.filter(({ pid, parent, session }) => parent === server?.pid && pid === session);
  // With its leader gone, a command lives on in what still holds its output. Older sessions are earlier commands' daemons.
  const earliest = self.startedMs - ageMs - MS_PER_TICK;
  const older = new Set(processes.filter(({ startedMs }) => startedMs < earliest).map(({ session }) => session));
  const writers = new Set(marked('writer'));
  const orphans = processes.filter(({ pid, session }) => writers.has(pid) && !older.has(session));

  const sessions = new Set([...leaders, ...orphans].map(({ session }) => session));
  sessions.delete(self.session);
  // Killing group 1 would mean every process, and group 0 our own.
  return [
    ...new Set(processes.filter(({ session, group }) => sessions.has(session) && group > 1).map(({ group }) => group)),
  ];
}
