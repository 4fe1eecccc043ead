import { expect, it } from 'vitest';
import { openRunbooks } from './runbooks.ts';

const BY_CAUSE = { title: 'CPU limits', text: 'Raise them with care.' };
const BY_NAME = { source: 'cpu-throttling-high.md', text: 'Tell the search team.' };

/** A corpus always has a best passage, whether or not it fits. */
const agent = {
  tools: async () => [{ name: 'runbooks', source: 'rag' }],
  decide: async () => ({ action: 'allow' }),
  call: async (_, { query }) => ({ data: { passages: [query.includes(' ') ? BY_CAUSE : BY_NAME] } }),
};

it.each([
  ['CPUThrottlingHigh', BY_NAME],
  ['SearchIsSlow', BY_CAUSE],
])("takes the passage for the alert %s only if it has the alert's name", async (name, passage) => {
  const findRunbook = await openRunbooks(agent);
  const finding = {
    rule: 'cpu-throttled',
    object: { kind: 'Deployment', name: 'search' },
    cause: 'slow',
    alerts: [{ name }],
  };
  expect(await findRunbook(finding)).toBe(passage);
});
