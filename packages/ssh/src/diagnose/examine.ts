// Runs the script on one host, and judges what it printed.
import { type CallContext, messageOf, oneLine, type Redactor, shorten, visible } from '@bowline/kit';
import { runScript, type ScriptResult } from '../command/run-script.ts';
import type { Sudo } from '../command/sudo.ts';
import type { Host } from '../hosts/hosts.ts';
import { loginOf } from '../target.ts';
import { judge } from './judge.ts';
import { brokenCheck } from './notes.ts';
import { HostOutput } from './output.ts';
import type { Examination } from './report.ts';
import { SCRIPT } from './script/script.ts';

/** Each step of the script has a much shorter limit of its own. */
export const SECONDS_FOR_A_HOST = 120;
const LONGEST_REASON_BYTES = 700;

/** A host that could not be diagnosed. The reason may hold words of the host's own. */
export function undiagnosed(name: string, why: string, redactor: Redactor): Examination {
  return { name, fault: shorten(visible(oneLine(redactor.redact(why))), LONGEST_REASON_BYTES) };
}

function whyNoOutput({ ending, notStarted, exitCode, stdout, stderr }: ScriptResult, output: HostOutput): string {
  if (notStarted) return ending;
  const [said] = output.quoteLast(`${stdout.toString()}\n${stderr}`.split('\n'), 1);
  const start = exitCode === undefined ? ending : `It gave no POSIX shell (${ending}).`;
  return said ? `${start} It said: ${said}` : start;
}

/** It never throws: a host that cannot be diagnosed is a result too. */
export async function examine(
  host: Host,
  sudo: Sudo | undefined,
  { signal, redactor }: Pick<CallContext, 'signal' | 'redactor'>,
): Promise<Examination> {
  const { name } = host.target;
  if (signal.aborted) return { name, fault: 'The call was stopped before its turn.' };
  const start = Date.now();
  let result: ScriptResult;
  try {
    result = await runScript(host, SCRIPT, { seconds: SECONDS_FOR_A_HOST, signal, sudo });
  } catch (error) {
    // Without its name in the reason, a host is grouped with those that failed alike.
    const why = messageOf(error).replace(` to ${name} (${loginOf(host.target)})`, '');
    return undiagnosed(name, why, redactor);
  }
  const output = new HostOutput(result.stdout.toString(), { start, end: Date.now() }, redactor);
  if (!output.has('clock-first')) return undiagnosed(name, whyNoOutput(result, output), redactor);

  const notes = judge(output);
  if (!output.has('clock-last')) {
    const why = result.succeeded ? 'its output was too long' : result.ending;
    notes.push({ ...brokenCheck('what the rest of the script looks at', why), subject: 'script' });
  }
  return { name, notes };
}
