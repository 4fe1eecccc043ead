// A recent reboot and recent package changes. Both are leads: a healthy host has them too.
import { formatDuration, listSome } from '@bowline/kit';
import { gap, lead, type Note } from '../notes.ts';
import type { HostOutput } from '../output.ts';
import { clockOf } from './clock.ts';

const DAY_MS = 24 * 3600 * 1000;
const RECENT_PACKAGES_MS = 3 * DAY_MS;

interface PackageChange {
  time: number;
  /** Not masked. */
  text: string;
}

/** dpkg logs in the host's time zone, without naming it. */
function parseChange(line: string, zone: string): PackageChange {
  const words = line.split(' ');
  if (words[1] === 'SUBDEBUG') {
    const [time = '', , action = '', name] = words;
    return { time: Date.parse(time), text: `${action.toLowerCase().replace(/(?:ed)?:$/, '')} ${name}` };
  }
  const [day, time, action, name = '', before, after] = words;
  const versions = [before, after].filter((version) => version !== '<none>').join(' → ');
  return { time: Date.parse(`${day}T${time}${zone}`), text: `${action} ${name.split(':')[0]} ${versions}` };
}

/** Hours are exact enough, and let hosts that were changed together be grouped. */
function roughAge(milliseconds: number): string {
  const hour = DAY_MS / 24;
  const step = milliseconds < hour ? 60_000 : hour;
  return formatDuration(Math.max(Math.round(milliseconds / step), 1) * step);
}

function* packages(host: HostOutput, now: number): Generator<Note> {
  const [[zone = 'Z'] = []] = host.rows('packages', 'zone');
  const changes = host.rows('packages', 'change').map(([line = '']) => parseChange(line, zone));
  const recent = changes.filter(({ time }) => now - time < RECENT_PACKAGES_MS).toReversed();
  if (recent[0]) {
    const texts = recent.map(({ text }) => host.quote(text));
    yield lead(`Packages changed, last about ${roughAge(now - recent[0].time)} ago: ${listSome(texts, 4)}.`);
  }
  if (host.rows('packages', 'log').length > 0) return;

  const times = host.rows('packages', 'database', 2).map(([seconds]) => Number(seconds) * 1000);
  const age = now - Math.max(...times);
  if (times.length === 0) yield gap('package changes', 'no log or database of a known package manager');
  else if (age < RECENT_PACKAGES_MS) yield lead(`The package database was written about ${roughAge(age)} ago.`);
}

export function* judgeRecentChanges(host: HostOutput): Generator<Note> {
  const uptime = host.counter('uptime');
  if (uptime === undefined) yield gap('reboots', '/proc does not tell the uptime');
  else if (uptime * 1000 < DAY_MS) yield lead(`Booted about ${roughAge(uptime * 1000)} ago.`);

  const failures = host.gapsOf('packages', 'package changes');
  yield* failures.length > 0 ? failures : packages(host, clockOf(host) ?? host.period.start);
}
