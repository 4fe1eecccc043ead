// Prints the totals of vitest's JSON reports as one plain line.
import { readFileSync } from 'node:fs';

const reports = process.argv.slice(2).map((path) => JSON.parse(readFileSync(path, 'utf8')));
const total = (key) => reports.reduce((sum, report) => sum + report[key], 0);
const skipped = total('numPendingTests') > 0 ? `, ${total('numPendingTests')} skipped` : '';
console.log(`${total('numPassedTests')} passed, ${total('numFailedTests')} failed${skipped}`);
