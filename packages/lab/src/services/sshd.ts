import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { chmod, copyFile, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { cleanUpWith, tempFolder } from '../process/cleanup.ts';
import { freePort } from '../process/ports.ts';
import { descendantsOf } from '../process/descendants.ts';
import { run } from '../process/run.ts';
import { supervise, type Supervised } from '../process/supervise.ts';
import { withTeardown } from '../process/teardown.ts';
import { fromDebian } from '../programs/debian.ts';

/** Who "tester" is when the lab runs as root. */
const SPARE_UID = 54_321;
// A root sshd insists on /run/sshd, which it gets in a mount namespace of its own.
const WITH_OWN_RUN = [
  'unshare',
  '--mount',
  'sh',
  '-c',
  'mount -t tmpfs -o mode=755 tmpfs /run && mkdir /run/sshd && exec "$@"',
  'sh',
];

/** Kills the processes whose home is $1, and fails while there are any. A command outlives the connection that began it. */
const KILL_COMMANDS = `pids=$(grep -slzxF "HOME=$1" /proc/[0-9]*/environ | cut -d/ -f3)
[ -z "$pids" ] || { kill -9 $pids; false; }`;

const PACKAGES = ['openssh-server', 'openssh-client', 'libnss-wrapper', 'libwrap0', 'tcsh'];
/** From Debian 13 on, sshd records logins with wtmpdb, which uses SQLite. */
const NEWER_LIBRARIES = ['libwtmpdb0', 'libsqlite3-0'];
const COPIED_PROGRAM = /(?:bin\/(?:sshd|tcsh)|\/sshd-(?:session|auth))$/;
const COPIED_LIBRARY = /\/(?:libnss_wrapper\.so|lib(?:wrap|wtmpdb|sqlite3)\.so\.0)$/;
/** From 9.8 on, sshd leaves each connection to further programs. */
const SPLIT_PROGRAMS = { SshdSessionPath: 'sshd-session', SshdAuthPath: 'sshd-auth' };

/** Whether `root: true` can work here. */
export const canServeRoot = (): boolean => spawnSync('env', [...WITH_OWN_RUN, 'true']).status === 0;

export const openSshTree = (): Promise<string> => fromDebian('openssh', PACKAGES, NEWER_LIBRARIES);

/** The folder with ssh, scp, ssh-keygen, ssh-agent and ssh-add. */
export async function openSshPrograms(): Promise<string> {
  return join(await openSshTree(), 'usr/bin');
}

export async function hashPassword(password: string): Promise<string> {
  return (await run('openssl', ['passwd', '-6', '-stdin'], { stdin: password })).trim();
}

/** The lines of sshd_config that every server of the lab has. `isSplit` is for OpenSSH 9.8 and later. */
export function sharedSettings(port: number, isSplit: boolean): string[] {
  return [
    // From 9.8 on, sshd also locks out an address whose logins fail, and some tests fail to log in on purpose.
    ...(isSplit ? ['PerSourcePenalties no'] : []),
    `ListenAddress 127.0.0.1:${port}`,
    'KbdInteractiveAuthentication no',
    'StrictModes no',
    'UsePAM no',
    'PidFile none',
  ];
}

/** Writes a key pair at `file` and `file`.pub, and gives the public key's type and text. */
export async function generateKey(file: string, type = 'ed25519', ...options: string[]): Promise<string> {
  const size = type === 'rsa' ? ['-b', '2048'] : [];
  const keygen = join(await openSshPrograms(), 'ssh-keygen');
  await run(keygen, ['-q', '-t', type, ...size, '-N', '', '-C', '', '-f', file, ...options]);
  return (await readFile(`${file}.pub`, 'utf8')).trim();
}

export interface SshdOptions {
  /** Log in as root, which takes root. Otherwise as "tester". Either account exists for this server alone. */
  root?: boolean;
  /** A path, or `tcsh`. */
  shell?: string;
  password?: string;
  hostKeyTypes?: string[];
  /** Show the certificate that lies beside each of `hostKeyFiles`. From 9.8 on, a new one takes a `restart`. */
  hostCertificates?: boolean;
  /** `false` leaves SFTP out, as on much network gear. */
  sftp?: boolean;
  /** Lines of sshd_config, which win over the lab's. */
  config?: string[];
}

/** sshd serves each connection from a session of its own, which killing its group would miss. */
async function stopWithConnections({ pid, stop }: Supervised): Promise<void> {
  const descendants = descendantsOf(pid).map(String);
  // This comes first, because the watcher that kills the server's group is one of the descendants.
  await stop();
  // `true`, because kill fails for those that have ended meanwhile.
  await run('sh', ['-c', 'kill -9 "$@"; true', 'sh', ...descendants]);
}

/** The account may not be able to reach the cache, so the server gets copies. Gives the settings that point to them. */
async function copyPrograms(folder: string): Promise<string[]> {
  const root = await openSshTree();
  // Which of these lie under /usr differs between releases.
  const unpacked = await readdir(root, { recursive: true });
  const files = unpacked.filter((file) => COPIED_PROGRAM.test(file) || COPIED_LIBRARY.test(file));
  for (const file of files) await copyFile(join(root, file), join(folder, basename(file)));
  return Object.entries(SPLIT_PROGRAMS)
    .filter(([, name]) => existsSync(join(folder, name)))
    .map(([setting, name]) => `${setting} ${join(folder, name)}`);
}

/** OpenSSH on loopback. */
export function startSshd({
  root = false,
  shell = '/bin/bash',
  password,
  hostKeyTypes = ['ed25519'],
  hostCertificates = false,
  sftp = true,
  config = [],
}: SshdOptions = {}) {
  return withTeardown(async (defer) => {
    const { path: folder, remove } = tempFolder('sshd');
    defer(remove);
    const serverFolder = join(folder, 'server');
    const home = join(serverFolder, 'home');
    await chmod(folder, 0o755);
    await mkdir(home, { recursive: true });
    const programSettings = await copyPrograms(serverFolder);

    const port = await freePort();
    const identityFile = join(folder, 'id_ed25519');
    const knownHosts = join(folder, 'known_hosts');
    const authorizedKeys = join(serverFolder, 'authorized_keys');
    const hostKeyFileOf = (type: string) => join(serverFolder, `host_${type}`);
    const hostKeyFiles = hostKeyTypes.map(hostKeyFileOf);
    const hostKeys = await Promise.all(hostKeyTypes.map((type) => generateKey(hostKeyFileOf(type), type)));
    await writeFile(authorizedKeys, `${await generateKey(identityFile)}\n`);
    await writeFile(knownHosts, hostKeys.map((key) => `[127.0.0.1]:${port} ${key}\n`).join(''));

    const dropsRoot = !root && process.getuid?.() === 0;
    const uid = dropsRoot ? SPARE_UID : process.getuid?.();
    const user = root ? 'root' : 'tester';
    const hash = password ? await hashPassword(password) : '*';
    const account = `${user}:${hash}:${uid}:${uid}::${home}:${shell === 'tcsh' ? join(serverFolder, shell) : shell}`;
    await writeFile(join(serverFolder, 'passwd'), `${account}\nsshd:*:65534:65534::/run/sshd:/bin/false\n`);
    await writeFile(join(serverFolder, 'group'), `${user}:x:${uid}:\n`);
    const settings = [
      ...config,
      ...programSettings,
      ...sharedSettings(port, programSettings.length > 0),
      ...hostKeyFiles.map((file) => `HostKey ${file}`),
      ...(hostCertificates ? hostKeyFiles.map((file) => `HostCertificate ${file}-cert.pub`) : []),
      `AuthorizedKeysFile ${authorizedKeys}`,
      `PasswordAuthentication ${password ? 'yes' : 'no'}`,
      ...(sftp ? ['Subsystem sftp internal-sftp'] : []),
    ];
    await writeFile(join(serverFolder, 'sshd_config'), `${settings.join('\n')}\n`);
    if (dropsRoot) await run('chown', ['-R', `${uid}:${uid}`, serverFolder]);

    const asUser = dropsRoot ? ['setpriv', `--reuid=${uid}`, `--regid=${uid}`, '--clear-groups'] : [];
    const accounts = [
      `LD_PRELOAD=${serverFolder}/libnss_wrapper.so`,
      `NSS_WRAPPER_PASSWD=${serverFolder}/passwd`,
      `NSS_WRAPPER_GROUP=${serverFolder}/group`,
    ];
    const sshd = [
      'env',
      `LD_LIBRARY_PATH=${serverFolder}`,
      ...accounts,
      join(serverFolder, 'sshd'),
      '-D',
      '-e',
      '-f',
      join(serverFolder, 'sshd_config'),
    ];
    const log = join(folder, 'sshd.log');
    let server: Supervised;
    const start = async () => {
      await writeFile(log, '');
      server = supervise('env', [...(root ? WITH_OWN_RUN : asUser), ...sshd], { log, env: { PATH: process.env.PATH } });
      await server.ready(() => readFileSync(log, 'utf8').includes('Server listening'));
    };
    defer(cleanUpWith(['sh', '-c', KILL_COMMANDS, 'sh', home]));
    defer(() => stopWithConnections(server));
    await start();

    return {
      addr: `127.0.0.1:${port}`,
      port,
      user,
      home,
      identityFile,
      knownHosts,
      authorizedKeys,
      /** Type and text of each, in the order of `hostKeyTypes`. */
      hostKeys,
      hostKeyFiles,
      /** Since the last start. */
      log: () => readFileSync(log, 'utf8'),
      /** As a reboot would: connections and commands end. */
      restart: () => stopWithConnections(server).then(start),
    };
  });
}

export type Sshd = Awaited<ReturnType<typeof startSshd>>;

/** ssh-agent, holding these keys in this order. */
export function startSshAgent(keyFiles: string[]) {
  return withTeardown(async (defer) => {
    const programs = await openSshPrograms();
    const { path: folder, remove } = tempFolder('ssh-agent');
    defer(remove);
    const socket = join(folder, 'socket');
    const agent = supervise(join(programs, 'ssh-agent'), ['-D', '-a', socket], { log: join(folder, 'log') });
    defer(agent.stop);
    await agent.ready(() => run(join(programs, 'ssh-add'), keyFiles, { env: { SSH_AUTH_SOCK: socket } }));
    return { socket };
  });
}
