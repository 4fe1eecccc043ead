// These write the generated references, with `npm test -- reference --update`, and otherwise check them for drift.
import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { META, schemaParts } from '@bowline/kit';
import { connectStdio } from '@bowline/kit/testing';
import { programPath } from '@bowline/lab';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { configSchema } from './config/schema.ts';

const granted = { allow_writes: true, scope: { kustomize_paths: ['/srv'] } };
/** Listing tools reaches no backend. */
const unused = { url: 'https://monitoring.invalid' };
/** Each server with all that it can offer switched on. */
const SECTIONS = [
  ['Kubernetes', 'k8s', granted],
  ['Kubernetes, toolset granular', 'k8s', { ...granted, toolset: 'granular' }],
  ['Kubernetes, toolset health', 'k8s', { toolset: 'health' }],
  ['Monitoring', 'monitoring', { prometheus: unused, alertmanager: unused, logs: unused, allow_writes: true }],
  ['SSH', 'ssh', {}],
  ['Retrieval', 'rag', { path: '.' }],
  ['Web search', 'search', {}],
  ['Workspace', 'workspace', {}],
];

function typeOf({ type, items, enum: choices }) {
  if (choices) return choices.map((choice) => `\`${choice}\``).join(', ');
  return type === 'array' ? `list of ${typeOf(items)}` : type;
}

function entryOf({ name, description, inputSchema: { properties, required = [] }, _meta }) {
  const rows = Object.entries(properties).map(([key, schema]) => {
    const cells = [
      `\`${key}\`${required.includes(key) ? ' (required)' : ''}`,
      typeOf(schema),
      schema.description ?? '',
    ];
    return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  });
  const table = rows.length > 0 ? ['', '| Argument | Type | |', '|---|---|---|', ...rows] : [];
  return [`### ${name}`, '', `Effect: ${_meta[META.effect]}. ${description}`, ...table].join('\n');
}

/** One line a tool, for the toolset that repeats the same arguments under many names. */
function rowOf({ name, inputSchema: { properties, required = [] }, _meta }) {
  const keys = Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`));
  return `| \`${name}\` | ${_meta[META.effect]} | ${keys.join(', ')} |`;
}

async function sectionOf([title, server, section], index) {
  const cwd = join(homedir(), String(index));
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'config.json'), JSON.stringify({ [server]: section }));
  const client = await connectStdio(programPath(server), ['--config', 'config.json'], { cwd });
  const tools = await client.tools().finally(() => client.close());
  expect(tools).not.toEqual([]);
  const body =
    section.toolset === 'granular'
      ? [['| Tool | Effect | Arguments |', '|---|---|---|', ...tools.map(rowOf)].join('\n')]
      : tools.map(entryOf);
  return [`## ${title}`, ...body].join('\n\n');
}

it('the tool reference is what the servers list', async () => {
  const opening =
    "# Tool reference\n\nGenerated from the servers' own tool lists. [The policy](policy.md) says what each effect means.";
  const page = `${[opening, ...(await Promise.all(SECTIONS.map(sectionOf)))].join('\n\n')}\n`;
  await expect(page).toMatchFileSnapshot('../../../docs/tools.md');
});

it('the JSON Schema is that of the config', async () => {
  const schema = z.toJSONSchema(configSchema(schemaParts('/', {})), { io: 'input' });
  // VS Code's keywords for a file with comments.
  const document = { ...schema, title: 'Bowline config', allowComments: true, allowTrailingCommas: true };
  await expect(`${JSON.stringify(document, null, 2)}\n`).toMatchFileSnapshot('../config.schema.json');
});
