import { EXIT_STATUS, failureKind, messageOf, Redactor } from '@bowline/kit';
import { runCommandLine } from './command-line.ts';
import { complain } from './terminal/output.ts';

const stop = new AbortController();
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  // The first winds up, and a second does not wait. The servers end with us either way.
  process.on(name, () => (stop.signal.aborted ? process.exit(EXIT_STATUS.failed) : stop.abort(new Error('Stopped.'))));
}
// A reader that has had enough, such as `head`, is no failure.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

const status = await runCommandLine(process.argv.slice(2), stop.signal).catch((error: unknown) => {
  complain(`bowline: ${new Redactor().redact(messageOf(error))}`);
  return EXIT_STATUS[failureKind(error)];
});
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))),
);
process.exit(status);
