import { basename } from 'node:path';
import { type CallContext, formatOutput, listSome, shorten, type ToolResult } from '@bowline/kit';
import type { Boundary } from '../boundary/boundary.ts';
import { changedSince, type Unsaved } from '../checkpoints/unsaved.ts';
import { listFiles } from '../files/listing.ts';
import { closeView, type MaskedView, replacedFiles, withMaskedView } from '../secrets/masked-view.ts';
import type { Workspace } from '../workspace.ts';
import { sandboxHints } from './hints.ts';
import { confineChanging, type Confinement, confineReading } from '../sandbox/confine.ts';
import { type Outcome, runLine, type Shell } from '../sandbox/shell.ts';

const ROOM_FOR_NOTES = 1600;

export interface Command {
  line: string;
  seconds: number;
  /** The guard found that it only reads. */
  readOnly: boolean;
  network: boolean;
}

type Context = CallContext & { workspace: Workspace };

/** What has been readied for one command. */
interface Preparation {
  confinement: Confinement;
  /** What its checkpoint does not hold. */
  unsaved: Unsaved | undefined;
  notes: string[];
}

async function prepareToChange(
  command: Command,
  shell: Shell,
  boundary: Boundary,
  context: Context,
): Promise<Preparation> {
  const { workspace, signal, redactor } = context;
  const listing = await listFiles(boundary, { signal });
  const coverage = await workspace.coverage(boundary, signal, listing);
  // The lock is not held while the command runs: a long build must not stop another server's edits.
  const save = () => workspace.checkpoint(redactor.redact(command.line), boundary, coverage, signal);
  const unsaved = await workspace.locked(workspace.root, signal, save);
  const confinement = confineChanging(boundary, listing.repositories, command.network, shell.env);
  return { confinement, unsaved, notes: workspace.noteIfUnsaved(coverage) };
}

function lossNotes(unsaved: Unsaved | undefined, boundary: Boundary): string[] {
  const lost = unsaved ? changedSince(unsaved, boundary).filter((name) => basename(name) !== '.git') : [];
  if (lost.length === 0) return [];
  return [`[Changed or removed, and rewind cannot restore them: ${shorten(listSome(lost, 6), 300)}.]`];
}

function endingOf(status: Outcome['status'], seconds: number, cancelled: boolean, timedOut: boolean): string {
  if (status === 'SIGKILL' && cancelled) return 'Cancelled, and ended with all that it had started.';
  if (status === 'SIGKILL' && timedOut) {
    return `Timed out after ${seconds} s, and ended with all that it had started. Raise timeout_seconds if it needs longer.`;
  }
  return typeof status === 'number' ? `Exit status ${status}.` : `Ended by ${status}.`;
}

/** Makes a checkpoint if the line may write, runs it in the sandbox, and reports what happened. */
export function runCommand(command: Command, shell: Shell, context: Context): Promise<ToolResult> {
  const { line, seconds, readOnly, network } = command;
  const { workspace, signal, maxBytes, approved } = context;
  const runsReadOnly = readOnly && shell.sandbox !== undefined;
  // Hosts let a line that only reads through unasked, whatever they have promised.
  const isMasked = shell.sandbox !== undefined && (runsReadOnly || !approved);

  async function run(boundary: Boundary): Promise<ToolResult> {
    // A command that sees the real files may print a value from them without its name.
    const credentials = isMasked ? [] : await workspace.secrets.credentials(boundary, signal);
    const redactor = context.redactor.knowing(credentials);
    const { confinement, unsaved, notes }: Preparation = runsReadOnly
      ? { confinement: confineReading(boundary), unsaved: undefined, notes: [] }
      : await prepareToChange(command, shell, boundary, context);
    let view: MaskedView | undefined;
    let timeout: AbortSignal;
    let outcome: Outcome;
    function progress(message: string): void {
      const isWithheld = view !== undefined && replacedFiles(view).length > 0;
      if (!isWithheld) context.progress(message);
    }
    try {
      if (isMasked) view = await workspace.maskedViews.open(boundary, { line, readOnly, env: shell.env, signal });
      const policy = view ? withMaskedView(confinement.policy, view) : confinement.policy;
      timeout = AbortSignal.timeout(seconds * 1000);
      outcome = await runLine(shell, line, policy, AbortSignal.any([signal, timeout]), { redactor, progress });
    } finally {
      if (view) closeView(view);
      const tampered = confinement.release().map((path) => boundary.nameOf(path));
      if (tampered.length > 0) notes.push(`[No command may change ${listSome(tampered, 3)}, so that was taken back.]`);
    }
    notes.push(...(view?.notes ?? []), ...lossNotes(unsaved, boundary));

    const replaced = view ? replacedFiles(view).map((path) => boundary.nameOf(path)) : [];
    if (replaced.length > 0) {
      const withheld = `The command ran, but its output is withheld: ${listSome(replaced, 3)} was replaced meanwhile, so it may have seen secrets.`;
      return { text: [withheld, ...notes].join('\n'), failure: 'failed' };
    }

    const { status, stdout, stderr } = outcome;
    const ending = endingOf(status, seconds, signal.aborted, timeout.aborted);
    const output = formatOutput(ending, { stdout, stderr }, redactor, maxBytes - ROOM_FOR_NOTES);
    const masked = view?.files.map(({ path }) => path) ?? [];
    const failed = status !== 0;
    const result = { line, failed, output, stderr: stderr.text(redactor, maxBytes), network, masked };
    const hints = shell.sandbox ? sandboxHints(result, boundary) : [];
    const text = [output, ...hints, ...notes].join('\n');
    return failed ? { text, failure: 'failed' } : { text };
  }
  return runsReadOnly ? workspace.reading(signal, run) : workspace.changing(signal, run);
}
