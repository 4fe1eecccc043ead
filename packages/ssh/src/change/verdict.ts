import type { Access, ChangeContext, Look } from './look.ts';
import type { Plan } from './plan.ts';
import { COPY_DAYS } from './write-script.ts';

const LOCKOUT_VERDICT =
  'A mistake in this file can LOCK YOU OUT. The change can be undone only while logging in, and sudo, still work.';
/** Files that sshd, PAM, sudo or a login shell read. */
const NEEDED_TO_LOG_IN = [
  /\/etc\/(?:sudoers|sudoers\.d|sudo\.conf|pam\.d|pam\.conf|security|ssh|sssd|passwd|group|shells|nsswitch\.conf)(?:\/|$)/,
  /\/etc\/(?:hosts\.allow|hosts\.deny|nologin|ld\.so\.preload|environment|profile|profile\.d|bash\.bashrc|bashrc|zsh)(?:\/|$)/,
  /\/\.(?:bashrc|bash_profile|profile|zshenv|zshrc|cshrc|tcshrc)$|\/config\.fish$/,
];

function isNeededToLogIn({ real, otherPaths }: Look): boolean {
  return [real, ...otherPaths].some((path) => NEEDED_TO_LOG_IN.some((pattern) => pattern.test(path)));
}

/** Says whether, and on what terms, a change could be undone. */
export function verdictOnUndo({ look, reversal }: Plan, { host }: Access, { hosts }: ChangeContext): string {
  if (reversal.kind === 'none') return `This CANNOT be undone: ${reversal.reason}.`;
  const { name } = host.target;
  const sentences = [
    isNeededToLogIn(look) ? LOCKOUT_VERDICT : 'This can be undone, until something else changes the file.',
  ];
  if (reversal.kind === 'copy') {
    sentences.push(
      `The lines that go hold a secret, so the old file is kept on ${name}, in ${reversal.path}, for ${COPY_DAYS} days.`,
    );
  }
  if (hosts.wasConnected(name)) sentences.push(`After this conversation, undo needs ssh_connect to ${name} first.`);
  return sentences.join(' ');
}
