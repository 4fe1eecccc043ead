// Joins what was found on each host into one report.
import { groupBy, type HostFinding, HOSTS_REPORT_VERSION, type HostsReport, SEVERITIES } from '@bowline/kit';
import { SUBJECT_ORDER, type SubjectNote } from './judge.ts';
import type { Gap, Problem } from './notes.ts';

const COVERAGE =
  'A diagnosis looks at disks, memory, load, systemd units, open files, conntrack, the clock, the last day of the kernel log, ' +
  'reboots, packages and any kubelet. It does not look at the network, ports, certificates, containers or log files.';
const LEAST_HOSTS_TO_COMPARE = 3;

interface Diagnosed {
  name: string;
  notes: SubjectNote[];
}

/** A host with its notes, or with why it has none. */
export type Examination = Diagnosed | { name: string; fault: string };

type HostProblem = Problem & { subject: string; host: string };

const idOf = ({ rule, about }: Problem): string => (about === undefined ? rule : `${rule}:${about}`);

const hostsOf = (notes: { host: string }[]): string[] => [...new Set(notes.map(({ host }) => host))];

/** For each host that was diagnosed, what could not be checked there. */
type GapsByHost = Map<string, (Gap & SubjectNote)[]>;

/** A host is compared only if all was checked there that was checked where the problem was found. */
function oddOneOut(affected: string[], subject: string, gapsByHost: GapsByHost): HostFinding['odd_one_out'] {
  if (gapsByHost.size < LEAST_HOSTS_TO_COMPARE) return undefined;
  if (affected.length !== 1 && affected.length !== gapsByHost.size - 1) return undefined;
  const gapsOn = (name: string): string[] => {
    const gaps = gapsByHost.get(name) ?? [];
    return gaps.filter((gap) => gap.subject === subject).map(({ what }) => what);
  };
  const sharedGaps = new Set(affected.flatMap(gapsOn));
  const spared = [...gapsByHost.keys()].filter((name) => !affected.includes(name));
  const checkedAlike = spared.every((name) => gapsOn(name).every((what) => sharedGaps.has(what)));
  const [name] = affected.length === 1 ? affected : spared;
  return checkedAlike && name ? { name, affected: affected.length === 1 } : undefined;
}

function worstFirst(a: HostProblem, b: HostProblem): number {
  const bySeverity = SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
  return bySeverity || SUBJECT_ORDER.indexOf(a.subject) - SUBJECT_ORDER.indexOf(b.subject);
}

function findingsOf(problems: HostProblem[], hosts: Diagnosed[]): HostFinding[] {
  const gapsByHost = new Map(hosts.map(({ name, notes }) => [name, notes.filter((note) => note.kind === 'gap')]));
  // One problem can be worse on some hosts than on others, and so make several findings.
  const byId = groupBy(problems, idOf);
  const groups = groupBy(problems.toSorted(worstFirst), (one) => `${one.severity} ${idOf(one)} ${one.cause}`);
  return [...groups.values()].map((group) => {
    const [first] = group;
    return {
      id: idOf(first),
      rule: first.rule,
      severity: first.severity,
      cause: first.cause,
      hosts: group.map(({ host, evidence }) => ({ name: host, evidence })),
      odd_one_out: oddOneOut(hostsOf(byId.get(idOf(first)) ?? []), first.subject, gapsByHost),
      next: group.find(({ next }) => next)?.next,
    };
  });
}

export function reportOf(examinations: Examination[]): HostsReport {
  const diagnosed = examinations.filter((one) => 'notes' in one);
  const failed = examinations.filter((one) => 'fault' in one);
  const notes = diagnosed.flatMap(({ name, notes: own }) => own.map((note) => ({ ...note, host: name })));
  const problems = notes.filter((note) => note.kind === 'problem');
  const leads = notes.filter((note) => note.kind === 'lead');
  const gaps = notes.filter((note) => note.kind === 'gap');
  const faultGroups = groupBy(failed, ({ fault }) => fault);
  const leadGroups = groupBy(leads, ({ text }) => text);
  const gapGroups = groupBy(gaps, ({ what, why }) => `${what}\n${why}`);
  return {
    version: HOSTS_REPORT_VERSION,
    diagnosed: diagnosed.map(({ name }) => name),
    not_diagnosed: [...faultGroups].map(([why, group]) => ({ hosts: group.map(({ name }) => name), why })),
    findings: findingsOf(problems, diagnosed),
    omitted: 0,
    leads: [...leadGroups].map(([text, group]) => ({ hosts: hostsOf(group), text })),
    not_checked: [...gapGroups.values()]
      .map((group) => ({ hosts: hostsOf(group), what: group[0].what, why: group[0].why }))
      .toSorted((a, b) => b.hosts.length - a.hosts.length),
    coverage: COVERAGE,
    conclusive: failed.length === 0 && !gaps.some(({ brokeOff }) => brokeOff),
  };
}
