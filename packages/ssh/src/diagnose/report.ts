// Joins what was found on each host into one report.
import { groupBy, type HostFinding, HOSTS_REPORT_VERSION, type HostsReport, SEVERITIES } from '@bowline/kit';
import { SUBJECT_ORDER, type SubjectNote } from './judge.ts';
import type { Problem } from './notes.ts';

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

const gapsIn = ({ notes }: Diagnosed, subject: string): string[] =>
  notes.flatMap((note) => (note.kind === 'gap' && note.subject === subject ? note.what : []));

/** A host is compared only if all was checked there that was checked where the problem was found. */
function oddOneOut(problem: HostProblem, hosts: Diagnosed[]): HostFinding['odd_one_out'] {
  if (hosts.length < LEAST_HOSTS_TO_COMPARE) return undefined;
  const id = idOf(problem);
  const affected = hosts.filter(({ notes }) => notes.some((note) => note.kind === 'problem' && idOf(note) === id));
  const spared = hosts.filter((host) => !affected.includes(host));
  if (affected.length !== 1 && spared.length !== 1) return undefined;
  const sharedGaps = new Set(affected.flatMap((host) => gapsIn(host, problem.subject)));
  const checkedAlike = spared.every((host) => gapsIn(host, problem.subject).every((what) => sharedGaps.has(what)));
  if (!checkedAlike) return undefined;
  const [odd] = affected.length === 1 ? affected : spared;
  return odd && { name: odd.name, affected: affected.length === 1 };
}

function worstFirst(a: HostProblem, b: HostProblem): number {
  const bySeverity = SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
  return bySeverity || SUBJECT_ORDER.indexOf(a.subject) - SUBJECT_ORDER.indexOf(b.subject);
}

function findingsOf(problems: HostProblem[], hosts: Diagnosed[]): HostFinding[] {
  const groups = groupBy(problems.toSorted(worstFirst), (one) => `${one.severity} ${idOf(one)} ${one.cause}`);
  return [...groups.values()].map((group) => {
    const [first] = group;
    return {
      id: idOf(first),
      rule: first.rule,
      severity: first.severity,
      cause: first.cause,
      hosts: group.map(({ host, evidence }) => ({ name: host, evidence })),
      odd_one_out: oddOneOut(first, hosts),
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
