// A diagnosis of machines as data. The SSH server writes it, triage reads it, and `bowline triage --hosts --json` prints it.
import { z } from 'zod';
import { groupBy } from '../group.ts';
import { listSome, plural } from '../text/units.ts';
import { SEVERITIES } from './diagnosis.ts';

export const HOSTS_REPORT_VERSION = 1;

const hostNames = z.array(z.string());

const hostFinding = z.object({
  /** The rule and what it is about, such as "disk-full:/var". The same in each diagnosis. */
  id: z.string(),
  rule: z.string(),
  severity: z.enum(SEVERITIES),
  /** What holds on all of its hosts. The figures are in each host's evidence. */
  cause: z.string(),
  hosts: z.array(z.object({ name: z.string(), evidence: z.array(z.string()) })),
  /** Among three or more hosts that were checked alike, the only one that has the problem, or that has not. */
  odd_one_out: z.object({ name: z.string(), affected: z.boolean() }).optional(),
  next: z.string().optional(),
});

export const hostsReport = z.object({
  version: z.literal(HOSTS_REPORT_VERSION),
  /** The hosts on which the script ran. */
  diagnosed: hostNames,
  not_diagnosed: z.array(z.object({ hosts: hostNames, why: z.string() })),
  findings: z.array(hostFinding),
  /** How many findings were left out for lack of room. */
  omitted: z.number(),
  /** No problem now, but worth a look, such as a reboot. */
  leads: z.array(z.object({ hosts: hostNames, text: z.string() })),
  not_checked: z.array(z.object({ hosts: hostNames, what: z.string(), why: z.string() })),
  /** What a diagnosis looks at, and what it never sees. */
  coverage: z.string(),
  /** False if a host was not diagnosed, or a check broke off. */
  conclusive: z.boolean(),
});

export type HostFinding = z.output<typeof hostFinding>;
export type HostsReport = z.output<typeof hostsReport>;

/** The first line of a diagnosis of machines. */
export function formatHostsVerdict(report: HostsReport): string {
  const { diagnosed, findings, omitted, conclusive } = report;
  if (diagnosed.length === 0) return 'No host could be diagnosed.';
  const where = diagnosed.length === 1 ? diagnosed.join() : plural(diagnosed.length, 'host');
  const missed = report.not_diagnosed.flatMap(({ hosts }) => hosts).length;
  const others = missed > 0 ? ` ${plural(missed, 'other host')} could not be diagnosed.` : '';
  const count = findings.length + omitted;
  if (count > 0) {
    const affected = new Set(findings.flatMap(({ hosts }) => hosts.map(({ name }) => name)));
    const share = omitted === 0 && affected.size < diagnosed.length ? `${affected.size} of ` : '';
    return `${plural(count, 'problem')} on ${share}${where}.${others}`;
  }
  if (!conclusive) return `The diagnosis is incomplete. What could be checked on ${where} shows no problem.${others}`;
  return `No problems found on ${where}${report.not_checked.length > 0 ? ', in what could be checked' : ''}.`;
}

/** As "web1, web2", or "all 5 hosts" if these are all that were asked for. */
function formatHostNames(
  names: readonly string[],
  { diagnosed, not_diagnosed: missed }: HostsReport,
  most: number,
): string {
  const isAll = names.length > 2 && names.length === diagnosed.length && missed.length === 0;
  return isAll ? `all ${names.length} hosts` : listSome(names, most);
}

/** As "[critical] /data is full, on web1, web2, web4. The odd one out is web3, where it was not found." */
export function formatHostFinding(finding: HostFinding, report: HostsReport, mostNames: number): string {
  const { severity, cause, hosts, odd_one_out: odd } = finding;
  const start = `[${severity}] ${cause}`;
  if (odd?.affected) return `${start}, only on ${odd.name}: the odd one out of ${report.diagnosed.length}.`;
  const names = hosts.map(({ name }) => name);
  const spared = odd ? ` The odd one out is ${odd.name}, where it was not found.` : '';
  return `${start}, on ${formatHostNames(names, report, mostNames)}.${spared}`;
}

/** A finding's evidence, under the names of the hosts that share it if it has several. `most` limits how many such sets. */
export function formatHostEvidence({ hosts }: HostFinding, most: number, mostNames: number): string[] {
  if (hosts.length === 1) return hosts.flatMap(({ evidence }) => evidence);
  const groups = [...groupBy(hosts, ({ evidence }) => evidence.join('\n')).values()];
  const lines = groups.slice(0, most).flatMap((group) => {
    const names = group.map(({ name }) => name);
    const [first = '', ...rest] = group[0].evidence;
    return [`${listSome(names, mostNames)}: ${first}`, ...rest.map((line) => `  ${line}`)];
  });
  const left = groups.slice(most).flat().length;
  return left > 0 ? [...lines, `The details of ${plural(left, 'more host')} differ.`] : lines;
}

/** A line for each reason that left the same hosts unchecked. */
function formatHostGaps(report: HostsReport, mostNames: number): string[] {
  const groups = groupBy(report.not_checked, ({ hosts, why }) => `${hosts.join()} ${why}`);
  return [...groups.values()].map((group) => {
    const [{ hosts, why }] = group;
    const things = group.map(({ what }) => what).join('; ');
    return `${formatHostsPrefix(hosts, report, mostNames)}${things} (${why})`;
  });
}

/** As "web1, web2: ". A report on a single host needs none. */
function formatHostsPrefix(names: readonly string[], report: HostsReport, most: number): string {
  const isOnlyHost = report.diagnosed.length === 1 && report.not_diagnosed.length === 0;
  return isOnlyHost ? '' : `${formatHostNames(names, report, most)}: `;
}

/** The lines that follow the findings. */
export function formatHostCaveats(
  report: HostsReport,
  mostNames: number,
): Record<'faults' | 'leads' | 'gaps', string[]> {
  return {
    faults: report.not_diagnosed.map(({ hosts, why }) => `${listSome(hosts, mostNames)}: ${why}`),
    leads: report.leads.map(({ hosts, text }) => formatHostsPrefix(hosts, report, mostNames) + text),
    gaps: formatHostGaps(report, mostNames),
  };
}
