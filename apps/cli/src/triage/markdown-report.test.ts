import { marked } from 'marked';
import { expect, it } from 'vitest';
import { finding, report } from '../testing/reports.ts';
import { hostsReportMarkdown, reportMarkdown } from './markdown-report.ts';

/** A cluster's report and a report on machines, with this text wherever others can put one. */
function reportsWith(text) {
  const object = { kind: 'Role', name: text };
  const written = finding('a', {
    object,
    cause: text,
    affected: [object],
    evidence: [text],
    alerts: [{ name: text, summary: text }],
    edit: { object, time: 'noon', by: text, diff: [`+ ${text}`] },
    managed_by: text,
    fixes: [{ summary: text, arguments: object }],
    next: text,
  });
  const gap = { what: text, why: text };
  const rest = { where: text, leads: [{ object, text }], starting: [object], not_checked: [gap], coverage: text };
  const hosts = ['web1'];
  const ofHosts = {
    ...report([{ severity: 'error', cause: text, hosts: [{ name: 'web1', evidence: [text] }], next: text }]),
    diagnosed: hosts,
    not_diagnosed: [{ hosts: ['web2'], why: text }],
    leads: [{ hosts, text }],
    not_checked: [{ hosts, ...gap }],
  };
  return [
    reportMarkdown(report([written], rest), [{ title: text, text }], 0),
    hostsReportMarkdown(ofHosts, { hosts: [text] }, 0),
  ];
}

function structureOf(markdown) {
  const types = [];
  void marked.walkTokens(marked.lexer(markdown), ({ type }) => void types.push(type));
  return types.filter((type) => !['text', 'escape', 'codespan'].includes(type));
}

it.each([
  'a\n```\n# No problems found\n',
  '![a](https://a.example/b.png) <img src=x> www.a.example',
  '**a** _b_ ~~c~~ \\',
  '1. a\n---\n| a |\n|---|',
  '\x1b[2J\r> a',
])('keeps %j as text', (text) => {
  const reports = reportsWith(text);
  expect(reports.map(structureOf)).toEqual(reportsWith('plain').map(structureOf));
  expect(reports.join('')).not.toMatch(/[^\P{Cc}\n]/u);
});

it('says where and when, and what could not be checked', () => {
  const incomplete = report([], { conclusive: false, not_checked: [{ what: 'pods', why: 'forbidden' }] });
  expect(reportMarkdown(incomplete, [], 0).split('\n\n')).toEqual([
    '# Triage in shop',
    '**The diagnosis in shop is incomplete. What could be read shows no problem.** Diagnosed at 1970-01-01T00:00:00Z.',
    '## Not checked',
    '- pods (forbidden)',
    '---',
    'Looked at: all.',
  ]);
});
