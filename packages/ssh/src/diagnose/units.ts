// The systemd units that script/units.ts picked.
import { formatDuration } from '@bowline/kit';
import { type Gap, gap } from './notes.ts';
import type { HostOutput } from './output.ts';
import { MAX_UNIT_LOGS } from './script/units.ts';

const LAST_WORDS = 3;
export const JOURNAL_CLOSED = 'needs root, or the group systemd-journal';

/** By the names of `systemctl show`. Not masked. */
export type Unit = Partial<Record<string, string>> & { Id: string };

export function unitsOf(host: HostOutput): Unit[] {
  return host.rows('units', 'unit').map(([row = '']) => {
    const properties = row.split(' ').map((pair) => pair.split('=', 2) as [string, string]);
    return { Id: '', ...Object.fromEntries(properties) };
  });
}

/** The seconds since a time that systemd gives in microseconds after boot. Undefined for 0, which means never. */
export function secondsSince(monotonic: string | undefined, host: HostOutput): number | undefined {
  const uptime = host.counter('uptime');
  if (!Number(monotonic) || uptime === undefined) return undefined;
  return Math.max(uptime - Number(monotonic) / 1e6, 0);
}

/** ExecMainCode is the si_code of waitid(2): 1 for an exit, 2 for a signal, and 3 for a signal with a core dump. */
function describeExit({ ExecMainCode: code, ExecMainStatus: status }: Unit): string | undefined {
  if (code === '1') return `exit status ${status}`;
  return code === '2' || code === '3' ? `signal ${status}` : undefined;
}

/** The unit's state, and the last lines that it logged. */
export function describeUnit(unit: Unit, host: HostOutput): string[] {
  const age = secondsSince(unit.StateChangeTimestampMonotonic, host);
  const state = [
    `${unit.ActiveState} (${unit.SubState})${age === undefined ? '' : ` for ${formatDuration(age * 1000)}`}`,
    unit.Result && unit.Result !== 'success' && `result ${unit.Result}`,
    describeExit(unit),
    Number(unit.NRestarts) > 0 && `restart count ${unit.NRestarts}`,
  ];
  const lastWords = host.quoteLast(logOf(unit, host), LAST_WORDS);
  return [`It is ${host.quote(state.filter(Boolean).join(', '))}.`, ...lastWords.map((line) => `log: ${line}`)];
}

/** What a journalctl that failed has printed is its own complaint. */
function logOf({ Id: id }: Unit, host: HostOutput): string[] {
  return host.gapsOf(`log-${id}`, '').length > 0 ? [] : host.lines(`log-${id}`);
}

/** Why a unit's last words are missing, or may be. */
export function gapsOfLog(unit: Unit, host: HostOutput): Gap[] {
  const what = 'what some units logged';
  const probe = `log-${unit.Id}`;
  if (!host.has(probe)) return [gap(what, `at most ${MAX_UNIT_LOGS} logs are read, of units that failed or restarted`)];
  if (logOf(unit, host).length === 0 && !host.isRoot && !host.timedOut(probe)) return [gap(what, JOURNAL_CLOSED)];
  return host.gapsOf(probe, what);
}
