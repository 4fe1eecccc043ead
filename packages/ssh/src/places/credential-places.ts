// The places on a remote machine that the file tools neither read nor write.
import { posix } from 'node:path';
import {
  CREDENTIALS_IN_CONFIG,
  CREDENTIALS_IN_HOME,
  CREDENTIALS_ON_SYSTEM,
  RefusedError,
  UsageError,
  visible,
} from '@bowline/kit';

/** In folders such as /etc/ssh only the credentials are listed, since a sysadmin needs the settings beside them. */
const ON_SERVERS = `
  /etc/gshadow /etc/master.passwd /etc/security/opasswd /var/backups/shadow /var/backups/gshadow /etc/krb5.keytab
  ssh_host_*key /etc/ssh/*_key /etc/dropbear /etc/pki/*/private /etc/letsencrypt/keys /etc/letsencrypt/accounts
  /etc/letsencrypt/**/privkey*.pem /etc/wireguard/*key /etc/ipsec.secrets /etc/ipsec.d/private /etc/mysql/debian.cnf
  /etc/credstore /var/lib/systemd/credential.secret /etc/ceph/*keyring /var/lib/sss/db
  /etc/kubernetes/*.conf /etc/kubernetes/**/*.key /etc/kubernetes/**/*key.pem /etc/kubernetes/**/*kubeconfig
  /etc/kubernetes/azure.json /etc/kubernetes/**/*token*.csv /etc/kubernetes/**/enc*.yaml
  /var/lib/kubelet/*kubeconfig /var/lib/kubelet/config.json /var/lib/kubelet/pki/*.key /var/lib/kubelet/pki/*.pem
  kubernetes.io~secret kubernetes.io~projected /var/lib/etcd/member/*/*
  /etc/rancher/k3s/k3s.yaml /etc/rancher/rke2/rke2.yaml /etc/rancher/node/password
  /var/lib/rancher/*/server/*token /var/lib/rancher/*/server/cred /var/lib/rancher/*/server/db/*
  /var/lib/rancher/**/*.key /var/lib/rancher/*/agent/*.kubeconfig
  /etc/ldap.secret /etc/*_ldap.secret /etc/libnss-ldap.secret /etc/ppp/*-secrets /etc/passwd-s3fs .passwd-s3fs
  .erlang.cookie /etc/munge/munge.key /etc/corosync/authkey /var/lib/jenkins/secrets jenkins_home/secrets
  .mysql_history .psql_history .rediscli_history .ash_history .mylogin.cnf`;

/** `*` stands for a part of one name, and `**` for any folders. */
const PLACES = [
  ...CREDENTIALS_IN_HOME,
  ...CREDENTIALS_IN_CONFIG.map((name) => `.config/${name}`),
  ...CREDENTIALS_ON_SYSTEM,
  ...ON_SERVERS.trim().split(/\s+/),
];

/** How copies are named: shadow-, admin.conf.bak, .ssh.old. */
const COPY_ENDING = String.raw`(?:[-~]|\.(?:bak|old|orig|save|backup|gz|\d+))*`;

function patternOf(place: string): string {
  const names = place.split('/').filter(Boolean);
  const patternOfName = (name: string): string => name.replaceAll('.', '\\.').replaceAll('*', '[^/]*');
  return names.map((name) => (name === '**' ? '(?:/[^/]+)*' : `/${patternOfName(name)}`)).join('');
}

/** A place counts at any depth: a home can be anywhere, and containers and backups have an /etc of their own. */
const CREDENTIAL_PLACE = new RegExp(`(?:${PLACES.map(patternOf).join('|')})${COPY_ENDING}(?:/|$)`, 'i');

const PROCESS = String.raw`/proc/(?:\d+|self|thread-self)(?:/task/\d+)?`;
const MEMORY = new RegExp(`${PROCESS}/(?:environ|mem)$|/proc/kcore$|^/dev/k?mem$`);
/** The kernel's links. They reach deleted files and other mount namespaces, so their text does not say where they lead. */
const KERNEL_LINK = new RegExp(`${PROCESS}/(?:(?:root|cwd)(?:/|$)|(?:fd|map_files)/.)|^/dev/fd/.`);

function objectionTo(absolutePath: string): string | undefined {
  // Windows takes either slash.
  const path = posix.normalize(absolutePath.replaceAll('\\', '/'));
  if (CREDENTIAL_PLACE.test(path)) return 'is a place where credentials are kept';
  if (MEMORY.test(path)) return 'shows the memory or environment of processes, where credentials are kept';
  if (KERNEL_LINK.test(path)) return 'goes through a link of /proc, which could lead to credentials unseen';
  return undefined;
}

/** Throws if credentials live at this path. It goes by the text alone: call it for the path as given, and as resolved. */
export function refuseCredentialPlace(absolutePath: string): void {
  const objection = objectionTo(absolutePath);
  if (objection) throw new RefusedError(`Refused: ${visible(absolutePath)} ${objection}.`);
}

/** The checks that need no login. A path that is not absolute starts in the home folder. */
export function checkRemotePath(path: string): void {
  if (path.includes('\0')) throw new UsageError('A path cannot hold a NUL character.');
  if (/^~[^/]/.test(path)) throw new UsageError('Only ~/ is understood. Give another user’s home by its full path.');
  refuseCredentialPlace(/^[/~]/.test(path) ? path : `~/${path}`);
}
