import { parseConfig, schemaParts } from '@bowline/kit';
import { catalogueFaults, connectInProcess } from '@bowline/kit/testing';
import { configSnippets } from '@bowline/lab/testing';
import { expect, it } from 'vitest';
import { k8sSection } from '../config.ts';
import { server } from '../server.ts';

async function toolsOf(section) {
  const client = await connectInProcess(server, section);
  return client.tools().finally(() => client.close());
}
const changing = (tools) => tools.filter(({ annotations }) => !annotations.readOnlyHint);

it.each(['compact', 'granular'])(
  'lists %s within the rules, asks for each change, and offers writes only when allowed',
  async (toolset) => {
    const all = await toolsOf({ toolset, allow_writes: true });
    expect(catalogueFaults(all)).toEqual([]);
    expect(new Set(changing(all).map(({ _meta }) => _meta['bowline/effect']))).toEqual(new Set(['always-ask']));
    expect(changing(await toolsOf({ toolset })).map(({ name }) => name)).toEqual(['k8s_login']);
  },
);

it('keeps the compact list small', async () => {
  const sizeOf = async (section) => Buffer.byteLength(JSON.stringify({ tools: await toolsOf(section) }));
  expect(await sizeOf({})).toBeLessThan(9000);
  expect(await sizeOf({ allow_writes: true })).toBeLessThan(15_000);
});

it('has one tool for health', async () => {
  const tools = await toolsOf({ toolset: 'health' });
  expect([tools.map(({ name }) => name), catalogueFaults(tools)]).toEqual([['k8s_get_resources'], []]);
});

it.each(
  ['kubernetes.md', 'kubernetes-teams.md', 'kubernetes-metrics.md'].flatMap((page) =>
    Object.values(configSnippets(page)),
  ),
)('takes the docs’ config %#', (snippet) => {
  const { k8s } = parseConfig(snippet, 'snippet').data;
  expect(k8sSection.schema(schemaParts('/', {})).parse(k8s)).toMatchObject(k8s);
});
