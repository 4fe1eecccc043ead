// Reads what the script printed on one host. All of it is untrusted: a rule shows a piece only through `quote`.
import { stripVTControlCharacters } from 'node:util';
import { byteLength, headBytes, type Redactor, tailBytes, visible } from '@bowline/kit';
import { brokenCheck, type Gap, gap } from './notes.ts';
import { TIMED_OUT } from './script/probe.ts';

const LONGEST_QUOTE_BYTES = 360;

interface Probe {
  lines: string[];
  /** Absent if the output ends before the probe does. */
  status?: number | undefined;
}

/** By this machine's clock, in milliseconds. The script ran between the two. */
export interface Period {
  start: number;
  end: number;
}

/** A probe that ran to its end has its command's status as its last line. */
function takeStatus({ lines }: Probe): number | undefined {
  return /^\d{1,3}$/.test(lines.at(-1) ?? '') ? Number(lines.pop()) : undefined;
}

function parseProbes(text: string): Map<string, Probe> {
  const probes = new Map<string, Probe>();
  let probe: Probe | undefined;
  // A last line without its end was cut, perhaps in the middle of a secret.
  for (const line of text.split('\n').slice(0, -1)) {
    if (line.startsWith('probe ')) {
      probe = { lines: [] };
      probes.set(line.slice('probe '.length), probe);
    } else if (probe && line.startsWith('|') && line !== '|') {
      probe.lines.push(line.slice(1));
    } else if (probe && line.startsWith('ended ')) {
      const ownStatus = takeStatus(probe);
      probe.status = line === 'ended 0' ? ownStatus : Number(line.slice('ended '.length));
      probe = undefined;
    }
  }
  if (probe) takeStatus(probe);
  return probes;
}

export class HostOutput {
  readonly period: Period;
  readonly #probes: Map<string, Probe>;
  readonly #redactor: Redactor;

  constructor(text: string, period: Period, redactor: Redactor) {
    this.period = period;
    this.#probes = parseProbes(text);
    this.#redactor = redactor;
  }

  has(probe: string): boolean {
    return this.#probes.has(probe);
  }

  timedOut(probe: string): boolean {
    return this.#probes.get(probe)?.status === TIMED_OUT;
  }

  lines(probe: string): string[] {
    return this.#probes.get(probe)?.lines ?? [];
  }

  /** The fields of each line that starts with this word. The last of `count` fields is the rest of the line. */
  rows(probe: string, word: string, count = 1): string[][] {
    const fitting = this.lines(probe).filter((line) => line.startsWith(`${word} `));
    return fitting.map((line) => {
      const fields = line.slice(word.length).trimStart().split(' ');
      return [...fields.slice(0, count - 1), fields.slice(count - 1).join(' ')];
    });
  }

  /** The numbers on the first line that starts with this word. */
  numbers(probe: string, word: string): number[] {
    const [[rest = ''] = []] = this.rows(probe, word);
    return (rest.match(/\d+(?:\.\d+)?/g) ?? []).map(Number);
  }

  /** One of the kernel's counters, such as `MemTotal:`. */
  counter(name: string): number | undefined {
    return this.numbers('counters', name)[0];
  }

  get isRoot(): boolean {
    return this.counter('uid') === 0;
  }

  /** The gap that this probe leaves, unless it ran well. */
  gapsOf(probe: string, what: string): Gap[] {
    const { status, lines = [] } = this.#probes.get(probe) ?? {};
    if (status === 0) return [];
    if (status === undefined) return [brokenCheck(what, 'the script did not get that far')];
    if (status === TIMED_OUT) return [brokenCheck(what, 'it took too long')];
    return [gap(what, this.quote(lines[0] ?? `status ${status}`))];
  }

  /** Makes a name or a line fit to be shown: masked first, and only then cut. */
  quote(text: string): string {
    return quoteMasked(this.#redactor.redact(text));
  }

  /** The same for the last lines of a log. They are masked together with those before, which may begin a secret. */
  quoteLast(lines: string[], count: number): string[] {
    const masked = this.#redactor.redact(stripVTControlCharacters(lines.join('\n')));
    const distinct = new Set(masked.split('\n').toReversed());
    const latest = [...distinct].filter((line) => line.trim()).slice(0, count);
    return latest.toReversed().map(quoteMasked);
  }
}

/** It cuts the middle out, since a path ends in the file's name, and an error often in its reason. */
function quoteMasked(text: string): string {
  const line = visible(text).replaceAll('\n', String.raw`\n`);
  if (byteLength(line) <= LONGEST_QUOTE_BYTES) return line;
  return `${headBytes(line, LONGEST_QUOTE_BYTES / 2)}…${tailBytes(line, LONGEST_QUOTE_BYTES / 2)}`;
}
