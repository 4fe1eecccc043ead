import { type CallContext, commandInAction, listSome, RefusedError } from '@bowline/kit';
import { z } from 'zod';
import type { Boundary } from '../boundary/boundary.ts';
import { runCommand } from '../command/run.ts';
import type { OpenShell } from '../sandbox/open.ts';
import { namedAmong, pathWords } from '../command/path-words.ts';
import { defineTool, type Session } from '../workspace.ts';
import { argument } from './arguments.ts';

/** Beside the command's own time: waiting for its turn, and the checkpoint. */
const PREPARATION_SECONDS = 120;

interface Settings {
  network: boolean;
  /** The host applies the guard itself, and may have been told not to. */
  hostGuards: boolean;
}

async function secretFilesIn(boundary: Boundary, { workspace, signal }: Session & CallContext): Promise<string[]> {
  const { files } = await workspace.secrets.find(boundary, signal);
  return files.map(({ path }) => path);
}

/** For the question about a line that may write: the secrets that it could read, and what `rewind` could not undo. */
async function cautionsAbout(command: string, boundary: Boundary, session: Session & CallContext): Promise<string[]> {
  const coverage = await session.workspace.coverage(boundary, session.signal);
  const named = pathWords(command).map((word) => boundary.nameOf(boundary.resolve(word)));
  const secretFiles = await secretFilesIn(boundary, session);
  const gaps = coverage.describeGaps(named);
  if (secretFiles.length === 0) return gaps;
  const names = secretFiles.map((path) => boundary.nameOf(path));
  return [`With your yes, it can read the secrets in ${listSome(names, 10)}.`, ...gaps];
}

export function bash(shell: OpenShell, { network, hostGuards }: Settings) {
  const limits = `writes only the workspace and $TMPDIR, has no credentials, and ${network ? 'can use the' : 'has no'} network`;

  function verdictOn(command: string, { judge }: Session) {
    const verdict = judge(command);
    if (verdict.decision === 'deny' && !hostGuards) throw new RefusedError(`Refused: ${verdict.modelReason}`);
    return verdict;
  }

  return defineTool({
    name: 'bash',
    effect: shell.sandbox ? 'write' : 'always-ask',
    stoppable: true,
    openWorld: network || !shell.sandbox,
    description:
      'Use to run a bash command in the workspace, such as a build, a test or git. Each call is a fresh process. ' +
      (shell.sandbox ? `It ${limits}. ` : '') +
      'For files use read, edit, glob and grep; for clusters and other machines, the k8s and ssh tools.',
    input: { command: argument, timeout_seconds: z.int().min(1).max(3600).default(120) },
    deadlineSeconds: (args) => args.timeout_seconds + PREPARATION_SECONDS,
    async needsApproval({ command }, session) {
      const { decision, readOnly } = verdictOn(command, session);
      if (decision === 'ask') return true;
      if (readOnly) return false;
      // A line that may write, and names a secret-bearing file, needs the real one. Unasked, it would get a read-only copy.
      return session.workspace.reading(session.signal, async (boundary) => {
        const secretFiles = await secretFilesIn(boundary, session);
        return namedAmong(secretFiles, command, boundary).length > 0;
      });
    },
    async preview({ command }, session) {
      const { workspace, signal } = session;
      const { decision, reason, readOnly } = verdictOn(command, session);
      const cautions = await workspace.reading(signal, (boundary) =>
        readOnly && shell.sandbox ? [] : cautionsAbout(command, boundary, session),
      );
      const where = shell.sandbox
        ? `Runs in ${session.workspace.root}, in a sandbox that ${limits}.`
        : `Runs in ${session.workspace.root} with NO SANDBOX (${shell.fault}). It can read your credentials, change any of your files and use the network, and rewind restores nothing outside the workspace.`;
      const guardReason = decision === 'ask' && !hostGuards ? [reason] : [];
      const action = `Run ${commandInAction(command, session.redactor)} ${shell.sandbox ? 'in the workspace' : 'with NO SANDBOX'}`;
      return { action, text: [`$ ${command}`, '', ...guardReason, where, ...cautions].join('\n') };
    },
    run({ command, timeout_seconds: seconds }, context) {
      const { readOnly } = verdictOn(command, context);
      return runCommand({ line: command, seconds, readOnly, network }, shell, context);
    },
  });
}
