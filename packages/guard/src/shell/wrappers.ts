import { type Scope, setOf } from './command.ts';

/** How a program that runs another command takes that command. Lists are separated by spaces. */
export interface Wrapper {
  /** Options that take a value. */
  valued?: string;
  /** Operands before the command, such as a duration or a host. */
  operands?: number;
  /** Options whose value is a line for a shell. */
  script?: string;
  /** Its remaining words are joined into a line for a shell, unless one of the `direct` options is given. */
  joins?: true;
  direct?: string;
  /** `NAME=value` words may precede the command. */
  assigns?: true;
  /** With one of these options it runs nothing. */
  inert?: string;
  /** These options change the environment or the folder, or write a file. */
  alters?: string;
  /** With no command it starts a shell, which reads standard input. */
  shell?: true;
  place?: Scope['place'];
  repeats?: true;
  transparent?: true;
}

const plain = { transparent: true } as const;
const otherUser = { place: 'altered', shell: true } as const;
const remote = { place: 'remote', shell: true } as const;
const su: Wrapper = {
  ...otherUser,
  valued: '-s -g -G -w -u --shell --group --supp-group --user',
  script: '-c --command --session-command',
};

const TABLE: Record<string, Wrapper> = {
  builtin: plain,
  busybox: plain,
  caffeinate: { ...plain, valued: '-t -w' },
  chronic: plain,
  chroot: { ...remote, valued: '--userspec --groups', operands: 1 },
  chrt: { operands: 1 },
  command: { ...plain, inert: '-v -V' },
  doas: { ...otherUser, valued: '-u -C -a' },
  env: {
    ...plain,
    valued: '-u -C -P -a --unset --chdir --argv0',
    script: '-S --split-string',
    alters: '- -i -u -C -P --ignore-environment --unset --chdir',
    assigns: true,
  },
  exec: { ...plain, valued: '-a', alters: '-c' },
  flock: { valued: '-w -E --timeout --wait --conflict-exit-code', operands: 1, script: '-c --command' },
  gtimeout: { ...plain, valued: '-k -s --kill-after --signal', operands: 1 },
  ionice: { valued: '-c -n --class --classdata' },
  nice: { ...plain, valued: '-n --adjustment' },
  nohup: {},
  nsenter: { ...remote, valued: '-t -S -G --target --setuid --setgid' },
  pkexec: { ...otherUser, valued: '--user' },
  runuser: su,
  script: { script: '-c --command', operands: 1, shell: true },
  setsid: { repeats: true },
  ssh: {
    ...remote,
    valued: '-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w',
    operands: 1,
    joins: true,
  },
  stdbuf: { ...plain, valued: '-i -o -e --input --output --error' },
  strace: { valued: '-a -b -e -E -I -o -O -p -P -s -S -u -X' },
  su: { ...su, operands: 1 },
  sudo: {
    ...otherUser,
    valued:
      '-C -D -g -h -p -R -r -T -t -U -u --chdir --chroot --close-from --group --host --prompt --role --type --user',
    assigns: true,
  },
  taskset: { operands: 1 },
  time: { ...plain, valued: '-f -o --format --output', alters: '-o --output' },
  timeout: { ...plain, valued: '-k -s --kill-after --signal', operands: 1 },
  unbuffer: plain,
  unshare: { ...otherUser, valued: '-R -w -S -G --root --wd --setuid --setgid' },
  watch: { ...plain, valued: '-n -q --interval --equexit', joins: true, direct: '-x --exec', repeats: true },
};

export const WRAPPERS: ReadonlyMap<string, Wrapper> = new Map(Object.entries(TABLE));

export const SHELLS = setOf('sh bash dash ash zsh ksh mksh fish csh tcsh');

/** Their code is not read, but code that names kubectl and starts programs is doubted. */
export const INTERPRETERS = /^(python[\d.]*|node|deno|bun|perl|ruby|php|lua|[gmn]?awk|expect|pwsh|osascript)$/;

/** They pass lines to a shell in too many ways to follow; one that names kubectl is doubted. */
export const DISPATCHERS = setOf('tmux screen at batch crontab ansible hyperfine concurrently nix-shell npx pdsh pssh');

/** With one of their verbs these run a quoted line on another machine, as `gcloud compute ssh --command` does. */
export const REMOTE_RUNNERS = { programs: setOf('az gcloud minikube vagrant'), verbs: setOf('invoke ssh') };

/** With one of their verbs these only name images or packages, such as `ops/kubectl`. */
export const BUILDERS = {
  programs: setOf('docker go podman'),
  verbs: setOf('build inspect logs pull push tag test vet'),
};

/** Their arguments are data, whatever programs they name. */
export const TAKES_DATA = setOf(`
  [ ack ag apk apt apt-cache apt-get basename brew cat cd chmod chown cmp column complete cp curl cut declare diff dirname
  dnf dpkg du echo egrep export false fgrep file gh grep head help info install jq killall last less ln local logger ls
  man mkdir more mv nano nvim shellcheck vi vim yamllint
  pacman pgrep pip pip3 printf ps read readlink realpath rg rm rmdir sed set snap sort stat tail tar tee test tldr touch tr
  tree true type uniq unset wc wget whatis whereis which yq yum zip :`);

/** After one of these, as in `asdf install kubectl 1.31.0`, a program's name is a package's. */
export const PACKAGE_VERBS = setOf('add global info install list local remove rm search uninstall update upgrade use');
